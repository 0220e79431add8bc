// Refuses, before the work starts, an output that cannot be written or would destroy something.
#pragma once

#include "isa/diag/source_map.h"
#include "tools/support/surroundings.h"

#include <vector>

namespace ptovm {

/// Paths are as the user typed them, and a refusal is a `Fault`.
class OutputGuard {
public:
  /// A `Program` is assembly or bytecode, and a `Source` may be C++ too.
  enum class Content : uint8_t { Data, Program, Source, Tensor };

  explicit OutputGuard(const Surroundings &surroundings) : surroundings_(surroundings) {}

  /// No later claim may replace it. `role` completes "it is", as "the program itself" does.
  void protect(llvm::StringRef path, std::string role);
  /// The program and the files that it includes.
  void protectProgram(llvm::StringRef path, const SourceMap &sources);
  /// Checks the file that `option` names, if it names one, and protects it in turn.
  void claim(llvm::StringRef option, llvm::StringRef path, Content content = Content::Data);

private:
  struct Protected {
    std::string path; ///< Resolved.
    std::string role;
  };

  const Surroundings &surroundings_;
  std::vector<Protected> protected_;
};

} // namespace ptovm
