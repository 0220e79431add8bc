#include "isa/support/text_table.h"

#include <llvm/ADT/StringRef.h>

#include <algorithm>

namespace ptovm {

std::string alignColumns(const TextTable &table) {
  std::vector<size_t> widths;
  for (const std::vector<std::string> &row : table) {
    widths.resize(std::max(widths.size(), row.size()));
    for (size_t column = 0; column < row.size(); ++column)
      widths[column] = std::max(widths[column], row[column].size());
  }
  std::string text;
  for (const std::vector<std::string> &row : table) {
    std::string line;
    for (size_t column = 0; column < row.size(); ++column)
      line += "  " + row[column] + std::string(widths[column] - row[column].size(), ' ');
    text += llvm::StringRef(line).rtrim().str() + "\n";
  }
  return text;
}

} // namespace ptovm
