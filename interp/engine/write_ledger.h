// Whose scalar writes each cache line, posted write and word of GM holds, so that a load can name
// its sources. The rules report to it; it decides nothing, and is no part of the state's hash.
#pragma once

#include "interp/engine/observer.h"
#include "interp/state/global_memory.h"

#include <map>

namespace ptovm {

/// Each list of names lasts until the next call.
class WriteLedger {
public:
  /// Fills in `write` and `sources`.
  void name(event::ScalarAccess &access);
  /// Fills in `releasedBy`. `polled` is the value that passed.
  void name(event::SignalPassed &pass, Scalar polled);

  void noteFill(const event::LineFilled &fill);
  void noteRemoval(const event::LineRemoved &removal);
  /// `before` is the line as it was, and `memory` holds it as it is.
  void noteLanding(const event::Landed &landing, const LineBytes &before,
                   const GlobalMemory &memory);

private:
  /// Counts the writes that have reached GM.
  enum class Stamp : uint64_t {};

  struct Write {
    WriteId id{};
    CoreId core{};
    GmAddress address;
    ElementType type{};
    bool isAddend = false; ///< It builds on earlier writes, which its core has not read.
  };
  struct Arrival {
    Write write;
    Stamp stamp{};
    Scalar before;
    Scalar after;
  };
  struct Word {
    std::vector<Arrival> arrivals;     ///< Oldest first.
    std::map<CoreId, Stamp> namedUpTo; ///< Each core is told of a write once.
  };
  struct Line {
    Stamp filled{};
    std::vector<Write> stores; ///< The last to each address.
  };
  /// Drops the newest of the arrivals that a read has not needed.
  using Trim = llvm::function_ref<void(llvm::ArrayRef<Arrival> &)>;

  Write begin(event::ScalarAccess &access);
  void publish(const Write &write, Scalar before, Scalar after);
  llvm::ArrayRef<WriteId> read(CoreId core, GmAddress address, Scalar value, Stamp asOf,
                               Trim trim = {});

  std::map<std::pair<CoreId, GmAddress>, Line> lines_;
  std::map<std::pair<CoreId, IssueId>, std::vector<Write>> posted_;
  std::map<GmAddress, Word> words_;
  uint64_t begun_ = 0;
  Stamp now_{};
  std::vector<WriteId> names_;
};

} // namespace ptovm
