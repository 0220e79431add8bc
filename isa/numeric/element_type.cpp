#include "isa/numeric/element_type.h"

#include "isa/support/ids.h"
#include "isa/support/words.h"

namespace ptovm {

llvm::StringRef nameOf(ElementType type) { return wordAt(elementTypeWords, indexOf(type)); }

std::optional<ElementType> findElementType(llvm::StringRef name) {
  return findWordAs<ElementType>(elementTypeWords, name);
}

std::string TypeSet::str() const {
  std::string text;
  for (ElementType type : IdRange(ElementType{elementTypeCount}))
    if (contains(type))
      text.append(text.empty() ? "" : " ").append(nameOf(type));
  return text;
}

} // namespace ptovm
