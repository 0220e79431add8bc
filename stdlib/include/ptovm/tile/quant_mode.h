// The fixpipe's conversions. Those that start with V take a scale for each column from a table.
#pragma once

enum QuantMode_t {
  NoQuant,
  F322F16,
  VREQ8,
  REQ8,
  VDEQF16,
  DEQF16,
  VSHIFTS322S16 = 12,
  SHIFTS322S16,
  F322BF16 = 16,
  VQF322B8_PRE = 23,
  QF322B8_PRE,
  QF322HIF8_PRE,
  QF322FP8_PRE,
  QF322F32_PRE,
  VQF322HIF8_PRE,
  QF322F16_PRE = 32,
  VQF322F16_PRE,
  QF322BF16_PRE,
  QS322BF16_PRE,
  VQF322BF16_PRE,
  VQF322FP8_PRE,
  VQF322F32_PRE,
  VQS322BF16_PRE
};
