// Transfers and prefetches on the DMA engine. A core has one engine, which all its sessions share.
#pragma once

#include "raw_copy.h"
#include "toolkit.h"

namespace pto::comm {

namespace sdma {

inline constexpr uint32_t kUbAlignSize = 256, UB_ALIGN_SIZE = kUbAlignSize;
inline constexpr uint32_t kSdmaMaxChannel = 48, kAutoChannelGroupIdx = UINT32_MAX;
inline constexpr uint32_t kSdmaWorkspaceBytes = 40 * 1024;
inline constexpr uint64_t kDefaultSdmaBlockBytes = 1 << 20;

struct SdmaBaseConfig {
  uint64_t block_bytes;
  uint64_t comm_block_offset; ///< In bytes. It moves both sides of every transfer.
  uint32_t queue_num;
};

} // namespace sdma

enum class DmaEngine : uint8_t { SDMA, URMA, RDMA };

struct AsyncSession {
  DmaEngine engine = DmaEngine::SDMA;
  bool valid = false;
  uint8_t *contextGm = nullptr;
  uint64_t commBlockOffset = 0;
  uint32_t destRankId = 0;
  uint32_t syncId = 0;
  uint8_t *tmpBufAddr = nullptr;
  bool hasScratch = false; ///< The program has placed a scratch tile, at `tmpBufAddr`.

  PTOVM_INLINE constexpr AsyncSession() {}
};

struct AsyncEvent {
  uint64_t handle; ///< One more than the machine's event, or 0 if nothing was started.
  DmaEngine engine;

  PTOVM_INLINE constexpr AsyncEvent(uint64_t number = 0, DmaEngine on = DmaEngine::SDMA)
      : handle(number), engine(on) {}
  PTOVM_INLINE constexpr bool valid() const { return handle != 0; }

  PTOVM_INLINE bool Wait(const AsyncSession &session) const {
    if (session.hasScratch)
      ptovm_kit::issue("twait_async", handle - valid(),
                       ptovm_kit::startIn("vec", session.tmpBufAddr));
    else
      ptovm_kit::issue("twait_async", handle - valid());
    return true;
  }

  PTOVM_INLINE bool Test(const AsyncSession &session) const {
    const ptovm_kit::Operand done = __ptovm_out();
    if (session.hasScratch)
      ptovm_kit::issue("ttest_async", done, handle - valid(),
                       ptovm_kit::startIn("vec", session.tmpBufAddr));
    else
      ptovm_kit::issue("ttest_async", done, handle - valid());
    return ptovm_kit::valueOf<bool>(done);
  }
};

/// It fails where the card's does: without a workspace, or with an id or a queue that is not there.
template <DmaEngine Engine = DmaEngine::SDMA, typename Scratch, ptovm_kit::IfTile<Scratch> = 0>
PTOVM_INLINE bool
BuildAsyncSession(Scratch &scratch, uint8_t *workspace, AsyncSession &session, uint32_t syncId = 0,
                  const sdma::SdmaBaseConfig &config = {sdma::kDefaultSdmaBlockBytes, 0, 1},
                  uint32_t channelGroup = sdma::kAutoChannelGroupIdx) {
  static_assert(Engine == DmaEngine::SDMA, "a session with these arguments is for SDMA");
  const uint64_t group =
      channelGroup == sdma::kAutoChannelGroupIdx ? get_block_idx() : channelGroup;
  session.engine = Engine;
  session.contextGm = workspace;
  session.syncId = syncId;
  session.tmpBufAddr = reinterpret_cast<uint8_t *>(scratch.data());
  session.hasScratch = true;
  session.commBlockOffset = config.comm_block_offset;
  session.valid = workspace && syncId < EVENT_ID_MAX && config.queue_num > 0 &&
                  (group + 1) * config.queue_num <= sdma::kSdmaMaxChannel;
  return session.valid;
}

template <DmaEngine Engine>
PTOVM_INLINE bool BuildAsyncSession(uint8_t *workspace, uint32_t peer, AsyncSession &session) {
  static_assert(Engine == DmaEngine::URMA && ptovm_kit::onA5,
                "a session with no scratch tile is for a5's URMA");
  session.engine = Engine;
  session.contextGm = workspace;
  session.commBlockOffset = 0;
  session.destRankId = peer;
  session.hasScratch = false;
  session.valid = workspace != nullptr;
  return session.valid;
}

template <DmaEngine Engine>
PTOVM_INLINE bool BuildAsyncSession(uint8_t *workspace, AsyncSession &session) {
  return BuildAsyncSession<Engine>(workspace, 0, session);
}

} // namespace pto::comm

namespace ptovm_kit {

template <typename Global>
PTOVM_INLINE Operand movedView(Global &tensor, uint64_t bytes) {
  return __ptovm_view(__ptovm_name(&tensor), elementWord<typename Global::DType>, "nd",
                      reinterpret_cast<char *>(tensor.data()) + bytes,
                      __ptovm_list(tensor.template extent<0>(), tensor.template extent<1>(),
                                   tensor.template extent<2>(), tensor.template extent<3>(),
                                   tensor.template extent<4>()),
                      __ptovm_list(tensor.template step<0>(), tensor.template step<1>(),
                                   tensor.template step<2>(), tensor.template step<3>(),
                                   tensor.template step<4>()));
}

template <bool TakesFlag = false, typename... Globals>
PTOVM_INLINE pto::comm::AsyncEvent
startOnEngine(const char *mnemonic, const pto::comm::AsyncSession &session, Globals &...tensors) {
  const auto start = [&](auto... scratch) __attribute__((always_inline, nodebug)) {
    const Operand event = __ptovm_out();
    issue(mnemonic, event, movedView(tensors, session.commBlockOffset)..., scratch...,
          TakesFlag ? option("session", session.syncId) : __ptovm_nothing());
    return valueOf<uint64_t>(event) + 1;
  };
  return {TakesFlag && session.hasScratch ? start(startIn("vec", session.tmpBufAddr)) : start(),
          session.engine};
}

} // namespace ptovm_kit

namespace pto::comm {

// The address of the remote side already tells the peer.
#define PTOVM_ASYNC_TRANSFER(NAME, mnemonic)                                                       \
  template <DmaEngine Engine = DmaEngine::SDMA, typename Dst, typename Src, typename... Events,    \
            ptovm_kit::IfEvents<Events...> = 0>                                                    \
  PTOVM_INLINE AsyncEvent NAME(Dst &dst, Src &src, const AsyncSession &session,                    \
                               Events &...events) {                                                \
    static_assert(Engine == DmaEngine::SDMA || ptovm_kit::onA5, "only a5 has this engine");        \
    TSYNC(events...);                                                                              \
    ptovm_kit::issue("assert", session.valid,                                                      \
                     __ptovm_text(#NAME " needs a session that BuildAsyncSession has built"));     \
    return ptovm_kit::startOnEngine < Engine == DmaEngine::SDMA > (mnemonic, session, dst, src);   \
  }                                                                                                \
  template <DmaEngine Engine = DmaEngine::SDMA, typename Dst, typename Src, typename... Events>    \
  PTOVM_INLINE AsyncEvent NAME(Dst &dst, Src &src, const AsyncSession &session, uint32_t,          \
                               Events &...events) {                                                \
    return NAME<Engine>(dst, src, session, events...);                                             \
  }
PTOVM_ASYNC_TRANSFER(TPUT_ASYNC, "tput_async")
PTOVM_ASYNC_TRANSFER(TGET_ASYNC, "tget_async")
#undef PTOVM_ASYNC_TRANSFER

} // namespace pto::comm

namespace pto {

struct PrefetchAsyncContext {
  using ScratchTile = Tile<TileType::Vec, uint8_t, 1, comm::sdma::UB_ALIGN_SIZE>;

  uint8_t *workspace;
  comm::AsyncSession *externalSession;
  comm::AsyncSession session;
  ScratchTile scratchTile;

  PTOVM_INLINE explicit PrefetchAsyncContext(uint8_t *memory = nullptr,
                                             comm::AsyncSession *shared = nullptr)
      : workspace(memory), externalSession(shared) {}
  PTOVM_INLINE comm::AsyncSession &GetSession() {
    return externalSession ? *externalSession : session;
  }
};

template <typename Global, typename... Events>
PTOVM_INLINE comm::AsyncEvent TPREFETCH_ASYNC(Global &tensor, PrefetchAsyncContext &context,
                                              Events &...events) {
  TSYNC(events...);
  comm::AsyncSession &session = context.GetSession();
  if (!session.valid) {
    if (!comm::BuildAsyncSession(context.scratchTile, context.workspace, session))
      return {};
    // The library never says where the context's own tile lies.
    session.hasScratch = false;
  }
  return ptovm_kit::startOnEngine("tprefetch_async", session, tensor);
}

} // namespace pto
