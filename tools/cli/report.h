// What commands print alike: findings, the values of `--show`, and their JSON. A report can
// hold millions of numbers, so it is streamed instead of being built as a document.
#pragma once

#include "isa/support/format.h"
#include "tools/cli/command.h"

#include <llvm/Support/JSON.h>

namespace ptovm {

/// Text as a JSON string, with bytes that are not UTF-8 replaced. All users' text goes through it.
llvm::json::Value jsonText(llvm::StringRef text);

/// Writes one line to `console.out`: an object with `status`, what `members` adds, and `findings`.
void writeJsonReport(const Console &console, Verdict verdict, const Diagnostics &findings,
                     const SourceMap &sources,
                     llvm::function_ref<void(llvm::json::OStream &)> members = {});

/// Renders them on `console.err`.
void printFindings(const Console &console, const Diagnostics &findings, const SourceMap &sources);

/// One of the two above, as `--json` decides.
void reportOutcome(const Console &console, Verdict verdict, const Diagnostics &findings,
                   const SourceMap &sources);

/// Such as "2 errors, 1 warning, 5 consequences", or "no findings".
std::string countFindings(const Diagnostics &findings);

struct ShownValues {
  std::string operand; ///< As typed.
  std::vector<Scalar> values;
};

/// Adds the member `memory`. NaN and the infinities are the strings "nan", "inf" and "-inf".
void writeJsonMemory(llvm::json::OStream &json, llvm::ArrayRef<ShownValues> memory);

/// Such as `out[0:2] = {1, 2}`, with no line end.
void printShown(llvm::raw_ostream &out, const ShownValues &shown);

} // namespace ptovm
