// A lost half of an event is put back as a call of that event. These are declared in the loop, so
// their ids change from round to round.
#include "../findings/kit.h"

__global__ AICORE void doubled(__gm__ float *x, int rounds) {
  Row in, out;
  TASSIGN(in, 0);
  TASSIGN(out, 32);
  for (int round = 0; round < rounds; ++round) {
    Span span(x + 8 * round);
    Event<Op::TLOAD, Op::TADD> loaded = TLOAD(in, span);
#if LOST != 1
    loaded.Wait();
#endif
    Event<Op::TADD, Op::TSTORE_VEC> added;
#if LOST == 2
    TADD(out, in, in);
#else
    added = TADD(out, in, in);
#endif
#if LOST == 3
    TSTORE(span, out);
#else
    TSTORE(span, out, added);
#endif
    pipe_barrier(PIPE_ALL);
  }
}

// ;; fix: --arg rounds=3 --allow input -D LOST=1
// ;; expect-line: +    loaded.Wait();
// ;; fix: --arg rounds=3 --allow input -D LOST=2
// ;; expect-line: +    added.Record();
// ;; fix: --arg rounds=3 --allow input -D LOST=3
// ;; expect-line: +    added.Wait();
