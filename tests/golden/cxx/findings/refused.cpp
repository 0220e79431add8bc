// What the verifier refuses is worded as C++ too.
#include "kit.h"

__global__ AICORE void refused() {
  Row floats;
  Tile<TileType::Vec, half, 1, 16> halves;
  TileLeft<half, 16, 16> left;
  TASSIGN(floats, 0);
  TASSIGN(halves, 32);
  TASSIGN(left, 0);
  TADD(floats, floats, halves);        // ;; error: TADD needs one element type, but floats is float and halves is half
  TABS(left, left);                    // ;; error: TABS needs left in UB, but it is in L0A
  set_flag(PIPE_V, PIPE_V, EVENT_ID0); // ;; error: but both are PIPE_V
}

// ;; run: --core vector
