#pragma once

#include "isa/table/opcode.h"

#include <vector>

namespace ptovm {

/// Finds the rows that name an opcode, fast enough to be asked for each executed instruction.
template <typename Row>
class RowsByOpcode {
public:
  template <typename OpcodesOf>
  RowsByOpcode(llvm::ArrayRef<Row> rows, OpcodesOf opcodesOf) {
    for (const Row &row : rows)
      for (const Opcode opcode : opcodesOf(row)) {
        rows_.resize(std::max<size_t>(rows_.size(), indexOf(opcode) + size_t{1}));
        rows_[indexOf(opcode)].push_back(&row);
      }
  }

  llvm::ArrayRef<const Row *> operator[](Opcode opcode) const {
    if (indexOf(opcode) >= rows_.size())
      return {};
    return rows_[indexOf(opcode)];
  }

private:
  std::vector<std::vector<const Row *>> rows_;
};

} // namespace ptovm
