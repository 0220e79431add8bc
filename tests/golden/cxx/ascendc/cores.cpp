// Each core posts its number. After each way of waiting, the others' numbers are there to be read.
#include "kernel_operator.h"

using namespace AscendC;

struct Board {
  explicit Board(__gm__ int32_t *numbers, __gm__ int32_t *words) {
    numbersGm.SetGlobalBuffer(numbers);
    workspace.SetGlobalBuffer(words);
  }
  void post(int64_t slot, int32_t number) const {
    Duplicate(local, number, 8);
    PipeBarrier<PIPE_ALL>();
    DataCopy(numbersGm[8 * slot], local, 8);
  }
  int32_t read(int64_t slot) const {
    PipeBarrier<PIPE_ALL>();
    DataCopy(local, numbersGm[8 * slot], 8);
    return local.GetValue(0);
  }

  GlobalTensor<int32_t> numbersGm, workspace;
  LocalTensor<int32_t> local{TPosition::VECCALC, 0, 8};
  LocalTensor<int32_t> room{TPosition::VECCALC, 32, 64};
};

__global__ __vector__ void barriers(__gm__ int32_t *numbers, __gm__ int32_t *words) {
  const Board board(numbers, words);
  const int64_t own = GetBlockIdx();
  const int64_t next = (own + 1) % GetBlockNum();
  board.post(own, 10 + own);
  SyncAll();
  assert(board.read(next) == 10 + next);
  for (int round = 1; round < 3; ++round) {
    board.post(3 * round + own, 20 * round + own);
    SyncAll(board.workspace, board.room);
    assert(board.read(3 * round + next) == 20 * round + next);
  }
}

__global__ __vector__ void mailbox(__gm__ int32_t *numbers, __gm__ int32_t *words) {
  const Board board(numbers, words);
  for (int round = 0; round < 3; ++round)
    if (GetBlockIdx() == 0) {
      board.post(round, 7 + round);
      IBSet(board.workspace, board.room, 0, 1);
    } else {
      IBWait(board.workspace, board.room, 0, 1);
      assert(board.read(round) == 7 + round);
    }
}

/// Each turn appends the block's digit.
__global__ __vector__ void turns(__gm__ int32_t *numbers, __gm__ int32_t *words) {
  const Board board(numbers, words);
  InitDetermineComputeWorkspace(board.workspace, board.room);
  for (int round = 0; round < 2; ++round) {
    WaitPreBlock(board.workspace, board.room);
    board.post(0, 10 * board.read(0) + GetBlockIdx() + 1);
    NotifyNextBlock(board.workspace, board.room);
  }
}

/// It names no kind of core, and has no LocalTensor.
__global__ void plain(__gm__ int32_t *numbers) {
  WriteGmByPassDCache(numbers + 32 * GetBlockIdx(), GetTaskRatio());
  SyncAll();
}

__global__ __mix__(1, 2) void mixed(__gm__ int32_t *numbers, __gm__ int32_t *words) {
  const Board board(numbers, words);
  if ASCEND_IS_AIC {
    assert(GetSubBlockNum() == 1 && GetTaskRatio() == 1);
    CrossCoreWaitFlag(3);
    CrossCoreSetFlag<2, PIPE_FIX>(4);
  } else {
    assert(GetBlockIdx() % 2 == GetSubBlockIdx() && GetTaskRation() == 2);
    board.post(GetBlockIdx(), GetBlockIdx());
    CrossCoreSetFlag<2, PIPE_MTE3>(3);
    CrossCoreWaitFlag(4);
    assert(board.read(GetBlockIdx() ^ 1) == (GetBlockIdx() ^ 1));
  }
  SyncAll<false>();
  if ASCEND_IS_AIV
    assert(board.read(GetBlockIdx() ^ 2) == (GetBlockIdx() ^ 2));
}

// ;; run: --allow input --entry barriers --blocks 3
// ;; run: --allow input --entry mailbox --blocks 2
// ;; run: --allow input --entry turns --blocks 3 --show numbers[0]
// ;; run: --entry mixed --blocks 2 --show numbers[24]
// ;; run: --entry mixed --blocks 2 --show numbers[24] --arch a5
// ;; run: --entry plain --blocks 2 --show numbers[32]
// ;; output:
// ;; numbers[0] = 123123
// ;; numbers[24] = 3
// ;; numbers[24] = 3
// ;; numbers[32] = 1
