// Arithmetic on single numbers.
#include "rows.h"

template <typename To, typename From, typename Function>
__aicore__ void apply(Rows &rows, const LocalTensor<From> &src, Function function) {
  const auto dst = rows.next<To>();
  for (int index = 0; index < 32; ++index)
    dst.SetValue(index, function(src.GetValue(index)));
}

__global__ __vector__ void scalar(GM_ADDR x, GM_ADDR z) {
  Rows rows(x, z);
  const auto words = rows.source<uint64_t>();
  const auto floats = rows.source<float>();

  const auto ofWords = [&](auto function) { apply<int64_t>(rows, words, function); };
  ofWords([](uint64_t word) { return GetBitCount<1>(word); });
  ofWords([](uint64_t word) { return ScalarGetCountOfValue<0>(word); });
  ofWords([](uint64_t word) { return GetSFFValue<1>(word); });
  ofWords([](uint64_t word) { return ScalarGetSFFValue<0>(word); });
  ofWords([](uint64_t word) { return CountLeadingZero(word); });
  ofWords([](uint64_t word) { return ScalarCountLeadingZero(word); });
  ofWords([](uint64_t word) { return CountBitsCntSameAsSignBit(word); });
  ofWords([](uint64_t word) { return DivCeil(word % 100, 8); });
  ofWords([](uint64_t word) { return AlignUp(word % 100, 8); });
  ofWords([](uint64_t word) { return CeilDivision(word % 100, 8); });
  ofWords([](uint64_t word) { return Ceil(word % 100, 8); });

  apply<int32_t>(rows, floats,
                 [](float value) { return Cast<float, int32_t, RoundMode::CAST_RINT>(value); });
  apply<int32_t>(rows, floats,
                 [](float value) { return Cast<float, int32_t, RoundMode::CAST_FLOOR>(value); });
  apply<int32_t>(rows, floats,
                 [](float value) { return Cast<float, int32_t, RoundMode::CAST_CEIL>(value); });
  apply<int32_t>(rows, floats,
                 [](float value) { return Cast<float, int32_t, RoundMode::CAST_ROUND>(value); });
  apply<half>(rows, floats,
              [](float value) { return ScalarCast<float, half, RoundMode::CAST_ODD>(value); });
  apply<float>(rows, floats, [](float value) { return ToFloat(ToBfloat16(value)); });
  apply<float>(rows, floats, [](float value) { return Cast(Cast(value)); });

  const auto facts = rows.next<int64_t>();
  facts.SetValue(0, GetDataBlockSizeInBytes());
  facts.SetValue(1, GetVecLen());
  facts.SetValue(2, GetUBSizeInBytes());
  facts.SetValue(3, GetRuntimeUBSize());
  facts.SetValue(4, CeilDivision(5, 0));
  const int64_t before = GetSystemCycle();
  Duplicate(rows.next<float>(), 1.0F, 256);
  PipeBarrier<PIPE_ALL>();
  facts.SetValue(5, GetSystemCycle() > before);
}
