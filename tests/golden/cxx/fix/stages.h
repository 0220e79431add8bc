#pragma once

#include "../findings/kit.h"

AICORE inline void storeRow(Span &to, Row &row) { TSTORE(to, row); }

AICORE inline void loadAndNegate(Row &row, Span &from) {
  TLOAD(row, from);
  TNEG(row, row);
}

#define FILL_AND_STORE(to, row)                                                                    \
  TEXPANDS(row, 1);                                                                                \
  TSTORE(to, row)
