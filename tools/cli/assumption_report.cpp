#include "tools/cli/assumption_report.h"

namespace ptovm {

void printAssumptions(const Console &console, const RunAssumptions &assumed) {
  for (const RunAssumption &assumption : assumed)
    console.err << formatText("assumed: {} [{}]\n", assumption.message, nameOf(assumption.kind));
}

void writeJsonAssumptions(llvm::json::OStream &json, const RunAssumptions &assumed) {
  json.attributeArray("assumed", [&] {
    for (const RunAssumption &assumption : assumed)
      json.object([&] {
        json.attribute("kind", nameOf(assumption.kind));
        json.attribute("message", jsonText(assumption.message));
      });
  });
}

} // namespace ptovm
