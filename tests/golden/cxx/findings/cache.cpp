// Each fault of the data cache, with advice that names the place as the source does.
#include "kit.h"

struct Mailbox {
  int32_t head;
  int32_t slots[15];
};

__global__ AICORE void cache(__gm__ int32_t *stale, __gm__ Mailbox *box, __gm__ int32_t *shared,
                             __gm__ int32_t *twice, __gm__ int32_t *far, __gm__ int32_t *seen) {
  stale[0] = 0;
  dcci(stale, SINGLE_CACHE_LINE);
  dsb(DSB_DDR);
  int32_t sum = *stale;
  dsb(DSB_DDR);
  st_dev(1, stale, 0);
  dsb(DSB_DDR);
  sum += *stale;

  box->slots[sum & 1] = 1;
  dsb(DSB_DDR);
  sum += ld_dev(&box->slots[sum & 1], 0);

  shared[1] = 1;
  dsb(DSB_DDR);
  st_dev(2, shared, 0);

  st_dev(1, twice, 0);
  st_dev(2, twice, 0);

  st_dev(sum, far + 8, 0);

  sum += ld_dev(seen, 0);
  st_dev(sum, seen, 0);
}

// ;; run: --allow input
// ;; expect-findings: stale-read unflushed-write line-clobber missing-dsb dropped-write
// vendor-order
// ;; output:
// ;; cache.cpp:18:10: error: vector0 may read stale[0] from a cached copy that is older than the write [stale-read]
// ;;   sum += *stale;
// ;;          ^
// ;; note: reads stale[0] through the cache (rank 0, vector0, pipe s)
// ;; cache.cpp:16:3: note: writes stale[0] (rank 0, vector0, pipe s)
// ;;   st_dev(1, stale, 0);
// ;;   ^~~~~~
// ;; cache.cpp:14:17: note: fills the line (rank 0, vector0, pipe s)
// ;;   int32_t sum = *stale;
// ;;                 ^
// ;; help: insert `dcci((__gm__ void *)stale, SINGLE_CACHE_LINE, CACHELINE_OUT);` before the load at line 18
// ;; cache.cpp:22:10: error: PIPE_S reads box[4:8] while the store may still be in the cache [unflushed-write]
// ;;   sum += ld_dev(&box->slots[sum & 1], 0);
// ;;          ^~~~~~
// ;; note: reads box[4:8] (rank 0, vector0, pipe s)
// ;; cache.cpp:20:23: note: writes box[4:8] into the cache (rank 0, vector0, pipe s)
// ;;   box->slots[sum & 1] = 1;
// ;;                       ^
// ;; help: insert `dcci((__gm__ void *)&box->slots[sum & 1], SINGLE_CACHE_LINE, CACHELINE_OUT);` and `dsb(DSB_DDR);` after the store at line 20
// ;; cache.cpp:26:3: error: the write-back of vector0's line can put older bytes over shared[0], which it also writes around the cache [line-clobber]
// ;;   st_dev(2, shared, 0);
// ;;   ^~~~~~
// ;; note: writes shared[0] (rank 0, vector0, pipe s)
// ;; cache.cpp:24:13: note: writes shared[1], and fills and dirties its line (rank 0, vector0, pipe s)
// ;;   shared[1] = 1;
// ;;             ^
// ;; cache.cpp:35:1: note: the flush at exit writes back all 64 bytes (rank 0, vector0, pipe s)
// ;; }
// ;; ^
// ;; help: insert `dcci((__gm__ void *)&shared[1], SINGLE_CACHE_LINE, CACHELINE_OUT);` and `dsb(DSB_DDR);` after the store at line 24
// ;; cache.cpp:29:3: error: vector0 writes twice[0], but no dsb has waited for the posted write of twice[0] [missing-dsb]
// ;;   st_dev(2, twice, 0);
// ;;   ^~~~~~
// ;; note: writes twice[0] (rank 0, vector0, pipe s)
// ;; cache.cpp:28:3: note: writes twice[0], which may land at any time (rank 0, vector0, pipe s)
// ;;   st_dev(1, twice, 0);
// ;;   ^~~~~~
// ;; help: insert `dsb(DSB_DDR);` before the st_dev at line 29
// ;; cache.cpp:31:3: error: the bypass store to far[8] writes nothing: its address mod 128 is 32, and on this profile only 0 to 31 land [dropped-write]
// ;;   st_dev(sum, far + 8, 0);
// ;;   ^~~~~~
// ;; note: dropped (rank 0, vector0, pipe s)
// ;; help: move the word into the first 32 bytes of a 128-byte block, or write it with an assignment, `dcci` and `dsb(DSB_DDR);`
// ;; cache.cpp:34:3: warning: the vendor's ordering table asks for a dsb between these accesses to seen[0], though they are ordered here [vendor-order]
// ;;   st_dev(sum, seen, 0);
// ;;   ^~~~~~
// ;; note: writes seen[0] (rank 0, vector0, pipe s)
// ;; cache.cpp:33:10: note: reads seen[0] (rank 0, vector0, pipe s)
// ;;   sum += ld_dev(seen, 0);
// ;;          ^~~~~~
// ;; help: insert `dsb(DSB_DDR);` before the st_dev at line 34
