#include "isa/table/attributes.h"

namespace ptovm {

llvm::ArrayRef<AttributeInfo> allAttributes() {
  static constexpr AttributeInfo attributes[] = {
#define ATTRIBUTE(id, number, key, style, words, Enum)                                             \
  {Attribute::id, #id, key, AttributeStyle::style, words},
#include "isa/table/attributes.def"
#undef ATTRIBUTE
  };
  return attributes;
}

const AttributeInfo *findAttribute(Attribute attribute) {
  for (const AttributeInfo &info : allAttributes())
    if (info.attribute == attribute)
      return &info;
  return nullptr;
}

} // namespace ptovm
