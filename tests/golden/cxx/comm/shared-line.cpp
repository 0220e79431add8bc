// Setting a signal rewrites its whole cache line, so two ranks cannot set neighbouring words.
// ;; run: --ranks 2 --arg rank=%rank --in boards=&board
// ;; expect-findings: line-clobber
#include "support.h"

extern "C" __global__ void scoreboard(int32_t *board, int32_t **boards, int rank) {
  comm::Signal own(boards[0] + rank);
  comm::TNOTIFY(own, 1, comm::NotifyOp::Set);
}
// ;; output:
// ;; shared-line.cpp:8:3: error: the write-back of vector0@0's line can put older bytes over board[1]@0, which vector0@1 writes [line-clobber]
// ;;   comm::TNOTIFY(own, 1, comm::NotifyOp::Set);
// ;;   ^~~~~~~~~~~~~
// ;; note: writes board[1]@0 (rank 1, vector0, pipe s)
// ;; shared-line.cpp:8:3: note: writes board[0]@0, and fills and dirties its line (rank 0, vector0, pipe s)
// ;;   comm::TNOTIFY(own, 1, comm::NotifyOp::Set);
// ;;   ^~~~~~~~~~~~~
// ;; shared-line.cpp:8:3: note: writes back all 64 bytes (rank 0, vector0, pipe s)
// ;;   comm::TNOTIFY(own, 1, comm::NotifyOp::Set);
// ;;   ^~~~~~~~~~~~~
// ;; help: a `comm::TNOTIFY` that sets rewrites a whole line: give each sender its own 64 bytes, or use one that adds
