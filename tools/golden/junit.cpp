#include "tools/golden/junit.h"

#include "isa/support/format.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Format.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/Path.h>

namespace ptovm {
namespace {

/// XML has no way to write most control characters, U+FFFE, U+FFFF or bytes that are not UTF-8.
std::string junitText(llvm::StringRef text) {
  std::string valid = llvm::json::isUTF8(text) ? text.str() : llvm::json::fixUTF8(text);
  for (const llvm::StringRef banned : {"\xEF\xBF\xBE", "\xEF\xBF\xBF"})
    valid = llvm::join(llvm::split(valid, banned), "?");
  std::ranges::replace_if(
      valid, [](unsigned char c) { return c < ' ' && c != '\n' && c != '\t'; }, '?');
  std::string escaped;
  llvm::raw_string_ostream stream(escaped);
  llvm::printHTMLEscaped(valid, stream);
  return escaped;
}

} // namespace

void writeJunit(llvm::raw_ostream &out, llvm::ArrayRef<GoldenResult> results) {
  const auto failures = std::ranges::count(results, false, &GoldenResult::passed);
  const std::string counts = formatText(R"(tests="{}" failures="{}")", results.size(), failures);
  out << "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites " << counts << ">\n"
      << "  <testsuite name=\"ptovm\" " << counts << " errors=\"0\">\n";
  for (const GoldenResult &result : results) {
    out << formatText(R"(    <testcase classname="{}" name="{}" time=")",
                      junitText(llvm::sys::path::parent_path(result.path)),
                      junitText(llvm::sys::path::filename(result.path)))
        << llvm::format("%.3f", result.seconds) << '"';
    if (result.passed())
      out << "/>\n";
    else
      out << formatText(">\n      <failure message=\"{}\">{}</failure>\n    </testcase>\n",
                        junitText(llvm::StringRef(result.failure).split('\n').first),
                        junitText(result.failure));
  }
  out << "  </testsuite>\n</testsuites>\n";
}

} // namespace ptovm
