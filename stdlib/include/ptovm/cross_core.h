// Flags between cores.
#pragma once

#include "pipes.h"

namespace ptovm_kit {

/// The cross-core modes that join a cube core with both of its vector cores, and with one (a5).
inline constexpr int wholeBlockMode = 2, oneCoreMode = 4;
/// In `oneCoreMode`, what a cube core adds to an id to mean its second vector core.
inline constexpr int secondVectorCore = 16;

/// A message that `st_dev` stores at this address is a signal.
inline uint64_t flagsAddress = 0;

/// Bits 4 and 5 of the message are the mode, and bits 8 to 11 the id.
PTOVM_INLINE void sendMessage(const char *mnemonic, pipe_t pipe, uint64_t message) {
  issue(mnemonic, pipe, message >> 4 & 3, message >> 8 & 15);
}

} // namespace ptovm_kit

PTOVM_INLINE void set_ffts_base_addr(uint64_t address) { ptovm_kit::flagsAddress = address; }

PTOVM_INLINE void ffts_cross_core_sync(pipe_t pipe, uint64_t message) {
  ptovm_kit::sendMessage("set_cross_core", pipe, message);
}

// Modes 0 to 2 share their counters, so a wait may name any of them.
PTOVM_INLINE void wait_flag_dev(long id) {
  ptovm_kit::issue("wait_cross_core", ptovm_kit::wholeBlockMode, id);
}

PTOVM_INLINE void wait_flag_dev(pipe_t pipe, long id) {
  ptovm_kit::issue("wait_cross_core", ptovm_kit::wholeBlockMode, id,
                   ptovm_kit::pipeOption("pipe", pipe));
}

PTOVM_INLINE void set_intra_block(pipe_t pipe, long id) {
  ptovm_kit::issue("set_cross_core", pipe, ptovm_kit::oneCoreMode, id);
}

PTOVM_INLINE void wait_intra_block(pipe_t pipe, long id) {
  ptovm_kit::issue("wait_cross_core", ptovm_kit::oneCoreMode, id,
                   ptovm_kit::pipeOption("pipe", pipe));
}
