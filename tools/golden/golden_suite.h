// Finds golden tests and runs them on several threads.
#pragma once

#include "tools/golden/golden_test.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLFunctionalExtras.h>

#include <vector>

namespace ptovm {

enum class CxxTests : uint8_t { Omit, Include };

/// Each file among `paths` and every test under each folder, sorted, once each: a .pto file, or a
/// C++ file that has markers. What is hidden inside a folder is left out. Throws a `Fault` for a
/// path that cannot be read.
std::vector<std::string> findGoldenTests(llvm::ArrayRef<std::string> paths,
                                         CxxTests cxx = CxxTests::Omit);

/// `report` gets the results in the order of `paths`, one call at a time, as they become known.
void runGoldenTests(llvm::ArrayRef<std::string> paths, const GoldenSettings &settings,
                    unsigned threads, llvm::function_ref<void(GoldenResult)> report);

} // namespace ptovm
