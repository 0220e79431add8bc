// Faults of tiles and tensors name the variables, and spell types and calls as C++ does.
#include "kit.h"

using Block = Tile<TileType::Vec, float, 4, 8>;

__global__ AICORE void unwritten() {
  Row blank, sum;
  TASSIGN(blank, 0);
  TASSIGN(sum, 32);
  TADD(sum, blank, blank);
}

__global__ AICORE void straddling() {
  Block upper, lower;
  TASSIGN(upper, 0);
  TASSIGN(lower, 64);
  TEXPANDS(upper, 1);
  pipe_barrier(PIPE_V);
  TEXPANDS(lower, 2);
  pipe_barrier(PIPE_V);
  TABS(upper, upper);
  pipe_barrier(PIPE_V);
  TABS(lower, upper);
}

__global__ AICORE void placed(int address) {
  Row row;
  TASSIGN(row, address);
  TEXPANDS(row, 1);
}

__global__ AICORE void resized(int columns) {
  Tile<TileType::Vec, half, 1, 16, BLayout::RowMajor, DYNAMIC, DYNAMIC> part(1, columns);
  TASSIGN(part, 0);
  TEXPANDS(part, 1);
}

__global__ AICORE void indexed(int at) {
  Row row;
  TASSIGN(row, 0);
  row.SetValue(at, 1);
}

// ;; run: --entry unwritten
// ;; expect-findings: uninitialized
// ;; run: --entry straddling
// ;; expect-findings: tile-clobber tile-overlap
// ;; run: --entry placed --arg address=4
// ;; expect-findings: misaligned
// ;; run: --entry placed --arg address=0x100000
// ;; expect-findings: out-of-bounds
// ;; run: --entry resized --arg columns=17
// ;; expect-findings: bad-operand
// ;; run: --entry indexed --arg at=100000
// ;; expect-findings: out-of-bounds
// ;; output:
// ;; tiles.cpp:10:3: warning: blank (UB bytes 0:32) is used, but nothing has written it [uninitialized]
// ;;   TADD(sum, blank, blank);
// ;;   ^~~~
// ;; note: uses blank (UB bytes 0:32) (rank 0, vector0, pipe v)
// ;; note: this happened 2 times
// ;; help: write those elements first, for instance with `TEXPANDS` or `TFILLPAD`, or keep them out of the valid region
// ;; tiles.cpp:21:3: warning: upper is read after a write to lower has replaced part of it [tile-clobber]
// ;;   TABS(upper, upper);
// ;;   ^~~~
// ;; note: reads upper[2:4, :] (UB bytes 64:128) (rank 0, vector0, pipe v)
// ;; tiles.cpp:19:3: note: writes lower[0:2, :] (UB bytes 64:128) (rank 0, vector0, pipe v)
// ;;   TEXPANDS(lower, 2);
// ;;   ^~~~~~~~
// ;; tiles.cpp:17:3: note: wrote upper before that (rank 0, vector0, pipe v)
// ;;   TEXPANDS(upper, 1);
// ;;   ^~~~~~~~
// ;; help: upper is declared at bytes 0:128 and lower at 64:192: place them apart
// ;; tiles.cpp:23:3: error: lower overlaps upper, but TABS works in place only on exactly the same elements [tile-overlap]
// ;;   TABS(lower, upper);
// ;;   ^~~~
// ;; note: on rank 0, vector0, pipe v
// ;; help: give lower bytes of its own
// ;; tiles.cpp:29:3: error: row is at byte 4 of UB, but must be aligned to 32 bytes [misaligned]
// ;;   TEXPANDS(row, 1);
// ;;   ^~~~~~~~
// ;; note: on rank 0, vector0, pipe v
// ;; tiles.cpp:29:3: error: row is at byte 1048576 of UB, which has 196608 bytes [out-of-bounds]
// ;;   TEXPANDS(row, 1);
// ;;   ^~~~~~~~
// ;; note: on rank 0, vector0, pipe v
// ;; tiles.cpp:35:3: error: a valid region of 1 x 17 does not fit part, which is 1 x 16 [bad-operand]
// ;;   TEXPANDS(part, 1);
// ;;   ^~~~~~~~
// ;; note: on rank 0, vector0, pipe s
// ;; tiles.cpp:41:7: error: address 400000 lies in no tensor and no private object, and UB has 196608 bytes [out-of-bounds]
// ;;   row.SetValue(at, 1);
// ;;       ^~~~~~~~
// ;; note: on rank 0, vector0, pipe s
