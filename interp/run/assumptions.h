// What a verdict rests on that the user did not say, and that no finding reports as wrong.
#pragma once

#include "isa/module/module.h"

namespace ptovm {

struct RunAssumption {
  enum class Kind : uint8_t { SyncAuto, ZeroInput, Blocks, PartlyWritten, CoresAlike, NoTimeOut };

  Kind kind{};
  std::string subject; ///< The function or the tensor. Runs differ at most in the message.
  std::string message;
};

using RunAssumptions = std::vector<RunAssumption>;

/// Such as `sync-auto`. The names are a public contract.
llvm::StringRef nameOf(RunAssumption::Kind kind);

/// Those that are known before the run. `entries` is what `bindEntry` returned for `module`.
/// `isSyncGiven` says that the user chose the mode, with `--sync`.
RunAssumptions assumptionsOfLaunch(const Module &module, llvm::ArrayRef<Kernel> entries,
                                   bool isSyncGiven);

} // namespace ptovm
