// A race is traced through a lambda, a template and a member function, and its tiles are named as
// members and elements of the user's objects.
#include "kit.h"

struct Stage {
  Row input[2];
  Row result;

  AICORE void finish(Span &to) { TSTORE(to, result); }
};

template <int Slot>
AICORE void fetch(Stage &stage, Span &from) {
  const auto load = [&] { TLOAD(stage.input[Slot], from); };
  load();
}

__global__ AICORE void pipes(__gm__ float *x, __gm__ float *y) {
  Stage stage;
  Row alias;
  TASSIGN(stage.input[1], 0);
  TASSIGN(stage.result, 32);
  TASSIGN(alias, 32);
  Span from(x), to(y);
  fetch<1>(stage, from);
  TABS(stage.result, stage.input[1]);
  TMULS(alias, alias, 2);
  set_flag(PIPE_V, PIPE_MTE2, EVENT_ID0);
  wait_flag(PIPE_V, PIPE_MTE2, EVENT_ID0);
  stage.finish(to);
}

// ;; run: --allow input
// ;; expect-findings: pipe-race
// ;; output:
// ;; pipes.cpp:26:3: error: PIPE_MTE2 writes stage.input[1] (UB bytes 0:32) and PIPE_V reads it, in no fixed order [pipe-race]
// ;;   TABS(stage.result, stage.input[1]);
// ;;   ^~~~
// ;; note: reads stage.input[1] (UB bytes 0:32) (rank 0, vector0, pipe v)
// ;; pipes.cpp:14:27: note: writes stage.input[1] (UB bytes 0:32) (rank 0, vector0, pipe mte2)
// ;;   const auto load = [&] { TLOAD(stage.input[Slot], from); };
// ;;                           ^~~~~
// ;; pipes.cpp:15:3: note: in 'lambda', called from here
// ;;   load();
// ;;   ^~~~
// ;; pipes.cpp:25:3: note: in 'fetch', called from here
// ;;   fetch<1>(stage, from);
// ;;   ^~~~~
// ;; help: insert `set_flag(PIPE_MTE2, PIPE_V, EVENT_ID0);` and `wait_flag(PIPE_MTE2, PIPE_V, EVENT_ID0);` before the TABS at line 26
// ;; pipes.cpp:27:3: error: read after write of alias (UB bytes 32:64): two instructions on PIPE_V can complete in either order [pipe-race]
// ;;   TMULS(alias, alias, 2);
// ;;   ^~~~~
// ;; note: reads alias (UB bytes 32:64) (rank 0, vector0, pipe v)
// ;; pipes.cpp:26:3: note: writes stage.result (UB bytes 32:64) (rank 0, vector0, pipe v)
// ;;   TABS(stage.result, stage.input[1]);
// ;;   ^~~~
// ;; note: this happened 2 times
// ;; help: insert `pipe_barrier(PIPE_V);` before the TMULS at line 27; the Ascend C compiler would order these two: --sync ascendc assumes it; stage.result and alias share these bytes: if that is not meant, place them apart
// ;; pipes.cpp:9:34: error: PIPE_V writes stage.result (UB bytes 32:64) and PIPE_MTE3 reads it, in no fixed order [pipe-race]
// ;;   AICORE void finish(Span &to) { TSTORE(to, result); }
// ;;                                  ^~~~~~
// ;; note: reads stage.result (UB bytes 32:64) (rank 0, vector0, pipe mte3)
// ;; pipes.cpp:30:9: note: in 'finish', called from here
// ;;   stage.finish(to);
// ;;         ^~~~~~
// ;; pipes.cpp:26:3: note: writes stage.result (UB bytes 32:64) (rank 0, vector0, pipe v)
// ;;   TABS(stage.result, stage.input[1]);
// ;;   ^~~~
// ;; pipes.cpp:28:3: note: this flag orders PIPE_V before PIPE_MTE2, not PIPE_V before PIPE_MTE3 (rank 0, vector0, pipe v)
// ;;   set_flag(PIPE_V, PIPE_MTE2, EVENT_ID0);
// ;;   ^~~~~~~~
// ;; help: insert `set_flag(PIPE_V, PIPE_MTE3, EVENT_ID0);` and `wait_flag(PIPE_V, PIPE_MTE3, EVENT_ID0);` before the TSTORE at line 9
// ;; pipes.cpp:9:34: error: PIPE_V writes alias (UB bytes 32:64) and PIPE_MTE3 reads it, in no fixed order [pipe-race]
// ;;   AICORE void finish(Span &to) { TSTORE(to, result); }
// ;;                                  ^~~~~~
// ;; note: reads stage.result (UB bytes 32:64) (rank 0, vector0, pipe mte3)
// ;; pipes.cpp:30:9: note: in 'finish', called from here
// ;;   stage.finish(to);
// ;;         ^~~~~~
// ;; pipes.cpp:27:3: note: writes alias (UB bytes 32:64) (rank 0, vector0, pipe v)
// ;;   TMULS(alias, alias, 2);
// ;;   ^~~~~
// ;; pipes.cpp:28:3: note: this flag orders PIPE_V before PIPE_MTE2, not PIPE_V before PIPE_MTE3 (rank 0, vector0, pipe v)
// ;;   set_flag(PIPE_V, PIPE_MTE2, EVENT_ID0);
// ;;   ^~~~~~~~
// ;; help: insert `set_flag(PIPE_V, PIPE_MTE3, EVENT_ID0);` and `wait_flag(PIPE_V, PIPE_MTE3, EVENT_ID0);` before the TSTORE at line 9; alias and stage.result share these bytes: if that is not meant, place them apart
