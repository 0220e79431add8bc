#include "fixture.h"

__global__ AICORE void show() {
  Vec<float, 1, 8> row;
  place(row);
  fill(row, 8, [](int i) { return i * 0.25F; });
  TPRINT<PrintFormat::Width8_Precision2>(row);
}

// ;; output:
// ;; === [TPRINT Tile] Data Type: float32, Layout: ND, TileType: Vec ===
// ;;   Shape: [1, 8], Valid Shape: [1, 8]
// ;;     0.00     0.25     0.50     0.75     1.00     1.25     1.50     1.75
