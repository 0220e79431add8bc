#pragma once

#include <string>
#include <vector>

namespace ptovm {

using TextTable = std::vector<std::vector<std::string>>;

/// An indented line for each row.
std::string alignColumns(const TextTable &table);

} // namespace ptovm
