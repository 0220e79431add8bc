// The REPL stops at C++ lines and functions, steps by lines, and prints variables and tiles.
#include "../findings/kit.h"

AICORE int triangle(int n) {
  int sum = 0;
  for (int i = 1; i <= n; ++i)
    sum += i;
  return sum;
}

__global__ AICORE void lines(__gm__ float *y, __gm__ int32_t *counts, int n, float gain) {
  int squares[4];
  for (int i = 0; i < 4; ++i)
    squares[i] = i * n;
  const int total = triangle(n);
  __gm__ int32_t *last = counts + squares[n % 4];
  *last = total;
  Row row;
  TASSIGN(row, 0);
  Span to(y);
  TEXPANDS(row, gain * total);
  PtoSetWaitFlag<PIPE_V, PIPE_MTE3>();
  TSTORE(to, row);
}

// ;; repl-options: --arg n=3 --arg gain=0.5
// ;; repl: until 14
// ;; repl: step
// ;; repl: step
// ;; repl: info locals
// ;; repl: break triangle
// ;; repl: break 7 if i == 3
// ;; repl: continue
// ;; repl: where
// ;; repl: print n
// ;; repl: delete 1
// ;; repl: continue
// ;; repl: print sum
// ;; repl: print i * 2 + sum
// ;; repl: print total
// ;; repl: until 16
// ;; repl: print squares
// ;; repl: print squares[2]
// ;; repl: print total
// ;; repl: until 21
// ;; repl: print last
// ;; repl: print *last
// ;; repl: dcci((__gm__ void *)last, SINGLE_CACHE_LINE, CACHELINE_OUT);
// ;; repl: dsb(DSB_DDR);
// ;; repl: print counts[9]
// ;; repl: until 23
// ;; repl: print to
// ;; repl: pipes
// ;; repl: pipe_barrier(PIPE_ALL);
// ;; repl: print row[0, 0:2]
// ;; repl: back
// ;; repl: watch y[0]
// ;; repl: continue
// ;; repl: why y[0]
// ;; output:
// ;; vector0 at line 14: squares[i] = i * n;
// ;; vector0 at line 13: for (int i = 0; i < 4; ++i)
// ;;   i = 1
// ;; vector0 at line 14: squares[i] = i * n;
// ;; counts = &counts[0]
// ;; gain = 0.5
// ;; i = 1
// ;; n = 3
// ;; squares = {0, 0, 0, 0}
// ;; y = &y[0]
// ;; breakpoint 1 set at line 6
// ;; breakpoint 2 set at line 7 if i == 3
// ;; breakpoint 1, line 6
// ;; vector0 at line 6: for (int i = 1; i <= n; ++i)
// ;; vector0 at line 6: for (int i = 1; i <= n; ++i)
// ;;   in triangle, called from line 15
// ;; n = 3
// ;; breakpoint 2, line 7 if i == 3
// ;; vector0 at line 7: sum += i;
// ;; sum = 3
// ;; i * 2 + sum = 9
// ;; error: 'total' has no value at this line
// ;; help: `info locals` lists the variables that have one
// ;; vector0 at line 16: __gm__ int32_t *last = counts + squares[n % 4];
// ;; squares = {0, 3, 6, 9}
// ;; squares[2] = 6
// ;; total = 6
// ;; vector0 at line 21: TEXPANDS(row, gain * total);
// ;; last = &counts[9]
// ;; *last = 0
// ;;   counts[9] = 6 in a dirty line of vector0's cache
// ;;   line counts[0:10] invalidated; its write-back is posted
// ;;   write-back of counts[0:10] landed
// ;; counts[9] = 6
// ;;   PIPE_MTE3 waits for flag PIPE_V -> PIPE_MTE3 id 0
// ;; vector0 at line 23: TSTORE(to, row);
// ;; error: to is known only once an instruction has used it
// ;; vector0:
// ;;   PIPE_V     TEXPANDS row                        line 21  can complete
// ;;              set_flag PIPE_V -> PIPE_MTE3 id 0   line 22  waits
// ;;   PIPE_MTE3  wait_flag PIPE_V -> PIPE_MTE3 id 0  line 22  waits
// ;;   PIPE_V completed TEXPANDS row
// ;;   PIPE_V raised flag PIPE_V -> PIPE_MTE3 id 0
// ;;   PIPE_MTE3 took flag PIPE_V -> PIPE_MTE3 id 0
// ;; row[0, 0:2] = {3.0, 3.0}
// ;; vector0 at line 23: TSTORE(to, row);
// ;; watch 3 set on y[0]
// ;; watch 3, y[0]: changed from 0.0 to 3.0
// ;; vector0 has halted
// ;; y[0] = 3.0
// ;;   <- copied from row by `TSTORE(to, row);` (line 23) on vector0 PIPE_MTE3
// ;;   <- computed by `TEXPANDS(row, gain * total);` (line 21) on vector0 PIPE_V
