// The fuzz targets, as plain functions: libFuzzer drives them, and a unit test replays them.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <string>
#include <vector>

namespace ptovm::fuzz {

struct Target {
  llvm::StringLiteral name;
  /// Takes any bytes, and neither writes a file nor opens one that they name. Whatever it throws
  /// is a fault of ptovm.
  void (*run)(llvm::StringRef input);
  /// Inputs to start from, made from one golden test.
  std::vector<std::string> (*seedsFrom)(const std::string &test);
};

llvm::ArrayRef<Target> allTargets();

} // namespace ptovm::fuzz
