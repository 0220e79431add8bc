// The mask as a state that lasts from one call to the next.
#include "rows.h"

__global__ __vector__ void masks(GM_ADDR x, GM_ADDR z) {
  Rows rows(x, z);
  const auto a = rows.source<half>(), b = rows.source<half>();
  const auto wide = rows.source<float>();
  const half scalar = 0.75;

  SetVectorMask<half>(someLanes<half>[1], someLanes<half>[0]);
  Add<half, false>(rows.next<half>(), a, b, MASK_PLACEHOLDER, 2, binaryStrides);
  Abs<half, false>(rows.next<half>(), a, MASK_PLACEHOLDER_LIST, 2, unaryStrides);
  SetVectorMask<half>(firstLanes<half>);
  Muls<half, false>(rows.next<half>(), a, scalar, MASK_PLACEHOLDER, 2, unaryStrides);
  Duplicate<half, false>(rows.next<half>(), scalar, MASK_PLACEHOLDER, 2, 2, 15);
  Copy<half, false>(rows.next<half>(), a, MASK_PLACEHOLDER, 2, {2, 1, 15, 9});
  WholeReduceSum<half, false>(rows.next<half>(), a, MASK_PLACEHOLDER, 2, 1, 1, 9);
  SetVectorMask<float>(firstLanes<float>);
  Cast<half, float, false>(rows.next<half>(), wide, RoundMode::CAST_NONE, MASK_PLACEHOLDER, 2,
                           unaryStrides);
  ResetMask();
  Add<half, false>(rows.next<half>(), a, b, MASK_PLACEHOLDER, 2, {});

  // The count decides the repeats.
  SetMaskCount();
  SetVectorMask<half, MaskMode::COUNTER>(150);
  Add<half, false>(rows.next<half>(), a, b, MASK_PLACEHOLDER, 1, binaryStrides);
  Adds<half, false>(rows.next<half>(), a, scalar, isA5 ? 150 : 1);
  SetVectorMask<half, MaskMode::COUNTER>(0, 150);
  BlockReduceMax<half, false>(rows.next<half>(), a, 1, MASK_PLACEHOLDER, 1, 1, 8);
  // For Copy it is the elements of each repeat.
  Copy<half, false>(rows.next<half>(), a, MASK_PLACEHOLDER, 2, {1, 1, 12, 11});
  ReduceSum<half, false>(rows.next<half>(), a, b, isA5 ? 150 : 1);
  SetMaskNorm();
  ResetMask();
  Add(rows.next<half>(), a, b, firstLanes<half>, 2, binaryStrides);

  if constexpr (!isA5) {
    // A comparison keeps the mask.
    SetVectorMask<half>(firstLanes<half>);
    Compare(rows.next<uint8_t>(), a, b, CMPMODE::LT, 128, 1, {});
    Compares(rows.next<uint8_t>(), a, scalar, CMPMODE::LT, 128);
    Abs<half, false>(rows.next<half>(), a, MASK_PLACEHOLDER, 2, unaryStrides);
    // These turn all lanes on.
    Brcb(rows.next<half>(), a, 1, {});
    Abs<half, false>(rows.next<half>(), a, MASK_PLACEHOLDER, 1, {});
    SetMaskCount();
    Abs(rows.next<half>(), a, 150);
    Abs<half, false>(rows.next<half>(), a, MASK_PLACEHOLDER, 1, {});
  }
}
