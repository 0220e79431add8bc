#include "assembler/spelling_of.h"

#include "assembler/cxx/spelling/cxx_spelling.h"
#include "assembler/cxx/spelling/cxx_split_spelling.h"
#include "assembler/pto/ir_spelling.h"
#include "assembler/pto/ir_split_spelling.h"
#include "assembler/text/text_spelling.h"
#include "assembler/text/text_split_spelling.h"

#include <llvm/ADT/STLExtras.h>

namespace ptovm {

const Spelling &spellingOf(const Module &module) {
  if (isFromCxx(module))
    return cxxSpelling();
  const bool isPtoIr = llvm::any_of(module.kernels, [&](const Kernel &kernel) {
    return module.sources.languageAt(kernel.location) == Language::PtoIr;
  });
  return isPtoIr ? ptoIrSpelling() : assemblySpelling();
}

const SplitSpelling &splitSpellingOf(Language language) {
  if (language == Language::Cxx)
    return cxxSplitSpelling();
  return language == Language::PtoIr ? ptoIrSplitSpelling() : assemblySplitSpelling();
}

} // namespace ptovm
