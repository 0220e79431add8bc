#include "isa/module/instruction.h"

#include <algorithm>

namespace ptovm {

bool TensorRef::isElement() const {
  if (subscripts.empty())
    return std::holds_alternative<Pointer>(base);
  return std::ranges::all_of(subscripts, [](const Subscript &subscript) {
    return subscript.kind == Subscript::Kind::Index;
  });
}

void Instruction::add(AttributeValue entry) {
  const auto place =
      std::ranges::upper_bound(attributes, entry.attribute, {}, &AttributeValue::attribute);
  attributes.insert(place, std::move(entry));
}

const Operand *Instruction::find(Attribute attribute) const {
  for (const AttributeValue &entry : attributes)
    if (entry.attribute == attribute)
      return &entry.value;
  return nullptr;
}

} // namespace ptovm
