// Block 0 publishes a word and raises two flags; block 1 waits in each way that C++ can say it.
// Without the fence, each way must report the word, and never a flag.
// ;; run: --blocks 2 --arg way=0
// ;; run: --blocks 2 --arg way=0 -D UNFENCED
// ;; expect-findings: missing-dsb
// ;; run: --blocks 2 --arg way=1
// ;; run: --blocks 2 --arg way=1 -D UNFENCED
// ;; expect-findings: missing-dsb
// ;; run: --blocks 2 --arg way=2
// ;; run: --blocks 2 --arg way=2 -D UNFENCED
// ;; expect-findings: missing-dsb
// ;; run: --blocks 2 --arg way=3
// ;; run: --blocks 2 --arg way=3 -D UNFENCED
// ;; expect-findings: missing-dsb
// ;; run: --blocks 2 --arg way=4
// ;; run: --blocks 2 --arg way=4 -D UNFENCED
// ;; expect-findings: missing-dsb
// ;; run: --blocks 2 --arg way=5
// ;; run: --blocks 2 --arg way=5 -D UNFENCED
// ;; expect-findings: missing-dsb
// ;; run: --blocks 2 --arg way=6
// ;; run: --blocks 2 --arg way=6 -D UNFENCED
// ;; expect-findings: missing-dsb
// ;; run: --blocks 2 --arg way=7
// ;; run: --blocks 2 --arg way=7 -D UNFENCED
// ;; expect-findings: missing-dsb
// ;; run: --blocks 2 --arg way=8
// ;; run: --blocks 2 --arg way=8 -D UNFENCED
// ;; expect-findings: missing-dsb
// ;; run: --blocks 2 --arg way=9
// ;; run: --blocks 2 --arg way=9 -D UNFENCED
// ;; expect-findings: missing-dsb
// ;; run: --blocks 2 --arg way=10
// ;; run: --blocks 2 --arg way=10 -D UNFENCED
// ;; expect-findings: missing-dsb
// ;; explore: --blocks 2 --arg way=3
// ;; explore: --blocks 2 --arg way=1 -D UNFENCED
// ;; expect-findings: missing-dsb assert
#include <algorithm>
#include <cassert>

struct Mailbox {
  alignas(128) int ready;
  alignas(128) int data;
};

template <typename T>
__aicore__ int fresh(T *word) {
  dcci(word, SINGLE_CACHE_LINE);
  return *word;
}

__aicore__ bool isRaised(const Mailbox &box) { return fresh(&box.ready) != 0; }

struct Waiter {
  volatile int *words[2];
  int seen[2];

  bool isDone() {
    for (int each = 0; each < 2; ++each)
      seen[each] = fresh(words[each]);
    return seen[0] && seen[1];
  }
};

__aicore__ void await(Mailbox *boxes, int way) {
  volatile int *flag = &boxes[0].ready;
  switch (way) {
  case 0:
    while (*flag == 0)
      dcci(flag, SINGLE_CACHE_LINE);
    break;
  case 1:
    while (!isRaised(boxes[0])) {
    }
    break;
  case 2:
    while (ld_dev(&boxes[0].ready, 0) != 1) {
    }
    break;
  case 3:
    while (!(isRaised(boxes[0]) && isRaised(boxes[1]))) {
    }
    break;
  case 4:
    while (!isRaised(boxes[0]) && !isRaised(boxes[1])) {
    }
    break;
  case 5:
    for (int sum = 0; sum < 2;) {
      sum = 0;
      for (int each = 0; each < 2; ++each)
        sum += fresh(&boxes[each].ready);
    }
    break;
  case 6:
    while (!std::all_of(boxes, boxes + 2, isRaised)) {
    }
    break;
  case 7:
    for (Waiter waiter{{flag, &boxes[1].ready}}; !waiter.isDone();) {
    }
    break;
  case 8:
    for (int value = fresh(flag); value < 1;)
      value = fresh(flag);
    break;
  case 9:
    for (int tries = 0; !isRaised(boxes[0]); ++tries)
      assert(tries < 1000000);
    break;
  default:
    for (bool isDone = false; !isDone;) {
      isDone = true;
      for (int each = 0; each < 2; ++each)
        if (!isRaised(boxes[each]))
          isDone = false;
    }
  }
}

__global__ __aicore__ void polls(__gm__ Mailbox *boxes, int way) {
  if (get_block_idx() == 1) {
    await(boxes, way);
    assert(fresh(&boxes[0].data) == 42);
    return;
  }
  boxes[0].data = 42;
  dcci(&boxes[0].data, SINGLE_CACHE_LINE);
#ifndef UNFENCED
  dsb(DSB_DDR);
#endif
  for (int each = 0; each < 2; ++each) {
    boxes[each].ready = 1;
    dcci(&boxes[each].ready, SINGLE_CACHE_LINE);
  }
}
