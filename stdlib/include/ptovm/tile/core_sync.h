// Barriers over the cores of a rank, and the messages of cross-core flags.
#pragma once

#include "toolkit.h"

// These tell the vendor's loader which cores to start. ptovm reads that from the code.
#define PTO_SYNCALL_AIV_KERNEL_META(kernel) static_assert(true)
#define PTO_SYNCALL_AIC_KERNEL_META(kernel) static_assert(true)
#define PTO_SYNCALL_MIX_AIC_KERNEL_META(kernel, cubeCores, vectorCores) static_assert(true)

namespace ptovm_kit {

PTOVM_INLINE bool takesPartIn(pto::SyncCoreType cores) {
  if (cores == pto::SyncCoreType::Mix)
    return true;
  return cores == pto::SyncCoreType::AICOnly ? __ptovm_on_cube() : __ptovm_on_vector();
}

template <typename... Operands>
PTOVM_INLINE void meet(pto::SyncCoreType cores, const Operands &...operands) {
  if (takesPartIn(cores))
    issue("syncall", word("cores", "vector cube mix", cores), operands...);
  else
    pipe_barrier(PIPE_ALL);
}

} // namespace ptovm_kit

namespace pto {

enum TSyncCVMode : uint8_t {
  CUBE_ALL_CORE_SYNC,
  VEC_ALL_CORE_SYNC = CUBE_ALL_CORE_SYNC,
  VEC_SUBCORES_SYNC,
  CV_CORES_SYNC
};

PTOVM_INLINE constexpr uint16_t getFFTSMsg(uint16_t mode, uint16_t id, uint16_t count = 1) {
  return (id & 15) << 8 | (mode & 3) << 4 | (count & 15);
}

template <SyncCoreType Cores = SyncCoreType::AIVOnly>
PTOVM_INLINE void SYNCALL() {
  ptovm_kit::meet(Cores);
}

/// Without `usedCores`, cores of one kind wait for as many as there are blocks, as on the card.
template <SyncAllMode Mode, SyncCoreType Cores = SyncCoreType::AIVOnly, typename Global,
          std::enable_if_t<is_global_data_v<Global>, int> = 0>
PTOVM_INLINE void SYNCALL(Global &workspace, int32_t usedCores = 0) {
  using namespace ptovm_kit;
  if constexpr (Mode == SyncAllMode::Hard) {
    meet(Cores);
  } else {
    const long usual = get_block_num() * (Cores == SyncCoreType::Mix ? 3 : 1);
    meet(Cores,
         __ptovm_view(__ptovm_name(&workspace), elementWord<typename Global::DType>, "nd",
                      workspace.data(), __ptovm_list(1L), __ptovm_list(1L)),
         option("count", usedCores != 0 ? usedCores : usual));
  }
}

} // namespace pto
