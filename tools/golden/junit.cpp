#include "tools/golden/junit.h"

#include "isa/support/format.h"
#include "isa/support/xml.h"

#include <llvm/Support/Format.h>
#include <llvm/Support/Path.h>

namespace ptovm {

void writeJunit(llvm::raw_ostream &out, llvm::ArrayRef<GoldenResult> results) {
  const auto failures = std::ranges::count(results, false, &GoldenResult::passed);
  const std::string counts = formatText(R"(tests="{}" failures="{}")", results.size(), failures);
  out << "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites " << counts << ">\n"
      << "  <testsuite name=\"ptovm\" " << counts << " errors=\"0\">\n";
  for (const GoldenResult &result : results) {
    out << formatText(R"(    <testcase classname="{}" name="{}" time=")",
                      escapeXml(llvm::sys::path::parent_path(result.path)),
                      escapeXml(llvm::sys::path::filename(result.path)))
        << llvm::format("%.3f", result.seconds) << '"';
    if (!result.skipped.empty())
      out << formatText(">\n      <skipped message=\"{}\"/>\n    </testcase>\n",
                        escapeXml(result.skipped));
    else if (result.passed())
      out << "/>\n";
    else
      out << formatText(">\n      <failure message=\"{}\">{}</failure>\n    </testcase>\n",
                        escapeXml(llvm::StringRef(result.failure).split('\n').first),
                        escapeXml(result.failure));
  }
  out << "  </testsuite>\n</testsuites>\n";
}

} // namespace ptovm
