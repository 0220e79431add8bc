#include "tools/cli/report.h"

#include "isa/diag/render.h"
#include "isa/support/format.h"
#include "isa/support/text.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>

#include <cmath>

namespace ptovm {
namespace {

void writeJsonPlace(llvm::json::OStream &json, const SourceLocation &place,
                    const SourceMap &sources) {
  json.attribute("file", jsonText(sources.files[place.file].path));
  json.attribute("line", place.line);
  json.attribute("column", place.column);
}

void writeJsonSite(llvm::json::OStream &json, const Site &site, const SourceMap &sources) {
  const SourceLocation &place = sources.locations[site.location];
  writeJsonPlace(json, place, sources);
  if (site.actor) {
    json.attribute("rank", indexOf(site.actor->rank));
    json.attribute("core", site.actor->core);
    json.attribute("pipe", site.actor->pipe);
  }
  if (!site.label.empty())
    json.attribute("label", jsonText(site.label));
  if (!place.origin.empty())
    json.attribute("origin", jsonText(place.origin));
  if (!place.parent)
    return;
  json.attributeArray("from", [&] {
    for (const SourceLocation *inner = &place; inner->parent;
         inner = &sources.locations[*inner->parent])
      json.object([&] {
        writeJsonPlace(json, sources.locations[*inner->parent], sources);
        if (!inner->macro.empty())
          json.attribute("macro", jsonText(inner->macro));
      });
  });
}

void writeJsonFinding(llvm::json::OStream &json, const Diagnostic &finding, const Diagnostics &all,
                      const SourceMap &sources) {
  json.attribute("code", infoOf(finding.code).name);
  json.attribute("severity", finding.severity == Severity::Error ? "error" : "warning");
  json.attribute("message", jsonText(finding.message));
  json.attribute("help", jsonText(finding.help));
  json.attribute("count", finding.count);
  if (finding.expected)
    json.attribute("expected", true);
  if (const std::optional<size_t> cause = causeOf(finding, all))
    json.attribute("cause", *cause);
  if (!finding.replay.empty())
    json.attribute("replay", finding.replay);
  if (!finding.reproduce.empty())
    json.attribute("reproduce", jsonText(finding.reproduce));
  json.attributeArray("sites", [&] {
    for (const Site &site : finding.sites)
      json.object([&] { writeJsonSite(json, site, sources); });
  });
}

void writeJsonNumber(llvm::json::OStream &json, Scalar value) {
  if (isInteger(value.type))
    return json.rawValue(toString(value));
  const double exact = value.toDouble();
  if (!std::isfinite(exact))
    return json.value(toString(value));
  // A reader takes it as a double, so it needs all the digits that tell doubles apart.
  json.rawValue(toString(Scalar::ofDouble(exact)));
}

} // namespace

llvm::json::Value jsonText(llvm::StringRef text) { return validText(text.str()); }

void writeJsonReport(const Console &console, Verdict verdict, const Diagnostics &findings,
                     const SourceMap &sources,
                     llvm::function_ref<void(llvm::json::OStream &)> members) {
  llvm::json::OStream json(console.out);
  json.object([&] {
    json.attribute("status", wordAt("ok error invalid limit", indexOf(verdict)));
    if (members)
      members(json);
    json.attributeArray("findings", [&] {
      for (const Diagnostic &finding : findings)
        json.object([&] { writeJsonFinding(json, finding, findings, sources); });
    });
  });
  console.out << '\n';
}

void printFindings(const Console &console, const Diagnostics &findings, const SourceMap &sources) {
  console.out.flush();
  console.err << renderToString(findings, sources, console.err.colors_enabled());
}

void reportOutcome(const Console &console, Verdict verdict, const Diagnostics &findings,
                   const SourceMap &sources) {
  if (console.json)
    writeJsonReport(console, verdict, findings, sources);
  else
    printFindings(console, findings, sources);
}

std::string countFindings(const Diagnostics &findings) {
  uint64_t errors = 0;
  uint64_t warnings = 0;
  uint64_t expected = 0;
  uint64_t folded = 0;
  for (const Diagnostic &finding : findings) {
    if (isFolded(finding, findings))
      ++folded;
    else if (finding.expected)
      ++expected;
    else
      ++(finding.isError() ? errors : warnings);
  }
  std::vector<std::string> parts;
  if (errors > 0)
    parts.push_back(countOf(errors, "error"));
  if (warnings > 0)
    parts.push_back(countOf(warnings, "warning"));
  if (expected > 0)
    parts.push_back(countOf(expected, "expected finding"));
  if (folded > 0)
    parts.push_back(countOf(folded, "consequence"));
  return parts.empty() ? "no findings" : llvm::join(parts, ", ");
}

void writeJsonMemory(llvm::json::OStream &json, llvm::ArrayRef<ShownValues> memory) {
  llvm::StringSet<> written;
  json.attributeObject("memory", [&] {
    for (const ShownValues &shown : memory)
      if (written.insert(shown.operand).second)
        json.attributeArray(*jsonText(shown.operand).getAsString(), [&] {
          for (const Scalar value : shown.values)
            writeJsonNumber(json, value);
        });
  });
}

void printShown(llvm::raw_ostream &out, const ShownValues &shown) {
  const bool isList = shown.values.size() != 1;
  out << shown.operand << (isList ? " = {" : " = ");
  llvm::ListSeparator comma;
  for (const Scalar value : shown.values)
    out << comma << toString(value);
  if (isList)
    out << '}';
}

} // namespace ptovm
