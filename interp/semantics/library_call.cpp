#include "interp/semantics/library_call.h"

namespace ptovm {

const OperandValue *LibraryCall::operandNamed(llvm::StringRef name) const {
  const std::vector<OperandSpec> &specs = instruction.operandForm().operands;
  // Names are a few letters long, so a loop in place is quicker than the `memcmp` of `==`.
  for (size_t position = 0; position < std::min(specs.size(), operands.size()); ++position)
    if (const llvm::StringRef own = specs[position].name;
        own.size() == name.size() && std::ranges::equal(own, name))
      return &operands[position];
  return nullptr;
}

const TileValue *LibraryCall::find(llvm::StringRef name) const {
  // In a tquant.asym without a tmp, the offset stands in its place.
  if (instruction.opcode == Opcode::TQuant && name == "tmp" &&
      instruction.word<Attribute::QuantFormat>() == QuantFormat::Asymmetric && !find("offset"))
    return nullptr;
  return std::get_if<TileValue>(operandNamed(name));
}

int64_t LibraryCall::integer(llvm::StringRef name) const {
  return std::get<Scalar>(*operandNamed(name)).integer();
}

llvm::ArrayRef<Scalar> LibraryCall::list(llvm::StringRef name) const {
  return std::get<ScalarList>(*operandNamed(name));
}

bool LibraryCall::takes(LibraryPath path) const {
  static constexpr bool (*tests[])(const LibraryCall &) = {
#define PATH(id, phrase) takes##id,
#include "isa/table/library_paths.def"
  };
  return tests[indexOf(path)](*this);
}

bool LibraryCall::isEmpty() const {
  for (const OperandValue &operand : operands)
    if (const auto *first = std::get_if<TileValue>(&operand))
      return first->valid.empty();
  return false;
}

const SyncRow *LibraryCall::syncRow() const {
  for (const SyncRow *row : syncRowsOf(instruction.opcode))
    if (profile.follows(row->libraries) && takes(row->path))
      return isEmpty() ? nullptr : row;
  return nullptr;
}

} // namespace ptovm
