// A header is edited only if no place in the program will do, and a macro never.
#include "stages.h"

__global__ AICORE void beforeCall(__gm__ float *x) {
  Row row;
  TASSIGN(row, 0);
  Span span(x);
  TEXPANDS(row, 1);
  storeRow(span, row);
}

__global__ AICORE void inHeader(__gm__ float *x) {
  Row row;
  TASSIGN(row, 0);
  Span span(x);
  loadAndNegate(row, span);
}

__global__ AICORE void inMacro(__gm__ float *x) {
  Row row;
  TASSIGN(row, 0);
  Span span(x);
  FILL_AND_STORE(span, row);
}

// ;; fix: --entry beforeCall
// ;; fix: --entry inHeader --allow input
// ;; run: --entry inMacro
// ;; expect-findings: pipe-race
// ;; output:
// ;; --- elsewhere.cpp
// ;; +++ elsewhere.cpp
// ;; @@ -6,6 +6,8 @@
// ;;    TASSIGN(row, 0);
// ;;    Span span(x);
// ;;    TEXPANDS(row, 1);
// ;; +  set_flag(PIPE_V, PIPE_MTE3, EVENT_ID0);
// ;; +  wait_flag(PIPE_V, PIPE_MTE3, EVENT_ID0);
// ;;    storeRow(span, row);
// ;;  }
// ;;
// ;; --- stages.h
// ;; +++ stages.h
// ;; @@ -6,6 +6,8 @@
// ;;
// ;;  AICORE inline void loadAndNegate(Row &row, Span &from) {
// ;;    TLOAD(row, from);
// ;; +  set_flag(PIPE_MTE2, PIPE_V, EVENT_ID0);
// ;; +  wait_flag(PIPE_MTE2, PIPE_V, EVENT_ID0);
// ;;    TNEG(row, row);
// ;;  }
// ;;
// ;; elsewhere.cpp:23:3: error: PIPE_V writes row (UB bytes 0:32) and PIPE_MTE3 reads it, in no fixed order [pipe-race]
// ;;   FILL_AND_STORE(span, row);
// ;;   ^~~~~~~~~~~~~~
// ;; note: reads row (UB bytes 0:32) (rank 0, vector0, pipe mte3)
// ;; elsewhere.cpp:23:3: note: writes row (UB bytes 0:32) (rank 0, vector0, pipe v)
// ;;   FILL_AND_STORE(span, row);
// ;;   ^~~~~~~~~~~~~~
// ;; help: insert `set_flag(PIPE_V, PIPE_MTE3, EVENT_ID0);` and `wait_flag(PIPE_V, PIPE_MTE3, EVENT_ID0);` before the TSTORE inside FILL_AND_STORE at line 23
