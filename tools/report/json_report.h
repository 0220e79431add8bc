// What commands print alike under `--json`.
#pragma once

#include "isa/support/json.h"
#include "tools/report/console.h"
#include "tools/session/prepared_run.h"
#include "tools/session/recording.h"

namespace ptovm {

/// Writes one line to `console.out`: an object with `status`, what `members` adds, and `findings`.
void writeJsonReport(const Console &console, Verdict verdict, const Diagnostics &findings,
                     const SourceMap &sources,
                     llvm::function_ref<void(JsonObjectStream &)> members = {});

Json jsonOfScratchpads(llvm::ArrayRef<ScratchMap> maps);
Json jsonOfAssumptions(const RunAssumptions &assumed);

/// Adds the member `memory`, which can hold millions of numbers. NaN and the infinities are the
/// strings "nan", "inf" and "-inf".
void addJsonMemory(JsonObjectStream &object, llvm::ArrayRef<ShownValues> memory);

/// Adds the members that `run` and `repl` share.
void addJsonOfRun(JsonObjectStream &report, const Machine &machine, const RunAssumptions &assumed,
                  llvm::ArrayRef<ShownValues> memory, llvm::StringRef output,
                  const Recorded &recorded);

} // namespace ptovm
