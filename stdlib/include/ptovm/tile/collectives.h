// The collectives, which only the root calls.
#pragma once

#include "staging.h"

namespace pto::comm {

enum class ReduceOp : uint8_t { Sum, Max, Min };
enum class CollEngine : uint8_t { AIV, CCU };

/// One tensor for each member. All are taken to have the shape and strides of the first.
template <typename Global>
struct ParallelGroup {
  using value_type = Global;

  Global *tensors = nullptr;
  int nranks = 0, rootIdx = -1;

  PTOVM_INLINE constexpr ParallelGroup() {}
  PTOVM_INLINE constexpr ParallelGroup(Global *members, int count, int root)
      : tensors(members), nranks(count), rootIdx(root) {}
  PTOVM_INLINE static constexpr ParallelGroup Create(Global *members, int count, int root) {
    return {members, count, root};
  }

  PTOVM_INLINE constexpr int GetSize() const { return nranks; }
  PTOVM_INLINE constexpr int GetRootIdx() const { return rootIdx; }
  PTOVM_INLINE constexpr bool empty() const { return nranks == 0; }
  PTOVM_INLINE constexpr Global &operator[](int member) const { return tensors[member]; }
};

template <typename Group>
struct ParallelGroupTraits {
  using GlobalDataType = typename Group::value_type;
};

} // namespace pto::comm

namespace ptovm_kit {

template <pto::comm::CollEngine Engine, typename Group, typename... Operands>
PTOVM_INLINE void collective(const char *mnemonic, Group &group, const Operands &...operands) {
  static_assert(Engine == pto::comm::CollEngine::AIV, "the CCU engine is not supported");
  // The instruction refuses a larger group before it reads the table.
  constexpr int mostMembers = 64;
  const void *addresses[mostMembers];
  for (int member = 0; member < group.nranks && member < mostMembers; ++member)
    addresses[member] = group[member].data();
  issue(mnemonic, group[0], operands..., option("root", group.rootIdx),
        option("count", group.nranks), option("table", reinterpret_cast<long>(addresses)));
}

/// A broadcast stages each chunk once, and the others once for each member.
template <pto::comm::CollEngine Engine, bool ForEachMember, typename Group, typename Local,
          typename Stage, typename... Pong>
PTOVM_INLINE pto::RecordEvent deal(const char *mnemonic, Group &group, Local &local, Stage &stage,
                                   Pong &...pong) {
  collective<Engine>(mnemonic, group, local, stage, pong..., columnsOf<Stage>());
  Chunks(group[0], stage, ForEachMember ? group.nranks : 1).leaveInTurn(stage, pong...);
  return {};
}

template <pto::comm::CollEngine Engine, typename Group, typename Dst, typename Stage,
          typename... Stages>
PTOVM_INLINE pto::RecordEvent reduce(Group &group, Dst &dst, pto::comm::ReduceOp op, Stage &total,
                                     Stages &...stages) {
  collective<Engine>("treduce", group, dst, total, stages..., word("op", "sum max min", op),
                     columnsOf<Stage>());
  Chunks(group[0], total).leaveLastIn(total, stages...);
  return {};
}

} // namespace ptovm_kit

namespace pto::comm {

#define PTOVM_COLLECTIVE(NAME, mnemonic, forEachMember)                                            \
  template <CollEngine Engine = CollEngine::AIV, typename Group, typename Local, typename Stage,   \
            typename... Events, ptovm_kit::IfEvents<Events...> = 0>                                \
  PTOVM_INLINE RecordEvent NAME(Group &group, Local &local, Stage &stage, Events &...events) {     \
    TSYNC(events...);                                                                              \
    return ptovm_kit::deal<Engine, forEachMember>(mnemonic, group, local, stage);                  \
  }                                                                                                \
  template <CollEngine Engine = CollEngine::AIV, typename Group, typename Local, typename Stage,   \
            typename... Events>                                                                    \
  PTOVM_INLINE RecordEvent NAME(Group &group, Local &local, Stage &ping, Stage &pong,              \
                                Events &...events) {                                               \
    TSYNC(events...);                                                                              \
    return ptovm_kit::deal<Engine, forEachMember>(mnemonic, group, local, ping, pong);             \
  }
PTOVM_COLLECTIVE(TBROADCAST, "tbroadcast", false)
PTOVM_COLLECTIVE(TGATHER, "comm.tgather", true)
PTOVM_COLLECTIVE(TSCATTER, "comm.tscatter", true)
#undef PTOVM_COLLECTIVE

template <CollEngine Engine = CollEngine::AIV, typename Group, typename Dst, typename Stage,
          typename... Events>
PTOVM_INLINE RecordEvent TREDUCE(Group &group, Dst &dst, Stage &total, Stage &stage, ReduceOp op,
                                 Events &...events) {
  TSYNC(events...);
  return ptovm_kit::reduce<Engine>(group, dst, op, total, stage);
}

template <CollEngine Engine = CollEngine::AIV, typename Group, typename Dst, typename Stage,
          typename... Events>
PTOVM_INLINE RecordEvent TREDUCE(Group &group, Dst &dst, Stage &total, Stage &ping, Stage &pong,
                                 ReduceOp op, Events &...events) {
  TSYNC(events...);
  return ptovm_kit::reduce<Engine>(group, dst, op, total, ping, pong);
}

} // namespace pto::comm
