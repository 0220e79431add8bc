// An assembled program that can be run many times. It is decoded once, or if it has entries once
// for each way in which they are bound.
#pragma once

#include "assembler/link/entry.h"
#include "interp/engine/program.h"
#include "interp/run/assumptions.h"
#include "tools/session/program_request.h"

#include <deque>
#include <mutex>

namespace ptovm {

struct LinkedProgram {
  std::shared_ptr<const Program> program;
  RunAssumptions assumed;
};

/// Threads may share one.
class LoadedProgram {
public:
  /// `assembly` has no errors.
  LoadedProgram(ProgramRequest request, Assembly assembly);
  LoadedProgram(const ProgramRequest &request, llvm::StringRef contents,
                const Surroundings &surroundings);
  LoadedProgram(const ProgramRequest &request, const Surroundings &surroundings)
      : LoadedProgram(request, readProgram(request, surroundings), surroundings) {}

  const ProgramRequest &request() const { return request_; }
  /// As it was assembled, with all its entries.
  const Module &module() const { return *module_; }
  const Diagnostics &warnings() const { return warnings_; }

  LinkedProgram link(const EntryRequest &request) const;

private:
  /// All that the result of linking depends on.
  struct LinkKey {
    std::string entry;
    std::vector<std::pair<std::string, std::string>> arguments;
    /// The type of each pointer parameter's tensor, the length of its input and its files' shape.
    std::vector<std::tuple<ElementType, std::optional<int64_t>, std::vector<int64_t>>> tensors;

    bool operator==(const LinkKey &) const = default;
  };

  LinkKey keyOf(const EntryRequest &request) const;
  LinkedProgram decode(Module module, llvm::ArrayRef<Kernel> entries) const;

  ProgramRequest request_;
  std::shared_ptr<const Module> module_;
  Diagnostics warnings_;
  mutable std::mutex mutex_;
  mutable std::deque<std::pair<LinkKey, LinkedProgram>> links_; ///< The latest few.
};

} // namespace ptovm
