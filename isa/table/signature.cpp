#include "isa/table/signature.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/Twine.h>
#include <llvm/Support/ErrorHandling.h>

#include <algorithm>

namespace ptovm {
namespace {

OperandSpec parseOperandSpec(llvm::StringRef text) {
  OperandSpec spec;
  spec.optional = text.consume_back("?");
  spec.repeated = text.consume_back("*");
  auto [name, kindName] = text.split(':');
  const auto kind = findWordAs<OperandKind>(operandKindWords, kindName);
  if (!kind)
    llvm::report_fatal_error("bad operand in the instruction table: " + text);
  spec.name = name;
  spec.kind = *kind;
  return spec;
}

AttributeSpec parseAttributeSpec(llvm::StringRef text) {
  const bool required = text.consume_back("!");
  for (const AttributeInfo &info : allAttributes())
    if (info.id == text)
      return {info.attribute, required};
  llvm::report_fatal_error("bad attribute in the instruction table: " + text);
}

} // namespace

bool Signature::accepts(Attribute attribute) const {
  return std::ranges::find(attributes, attribute, &AttributeSpec::attribute) != attributes.end();
}

Signature parseSignature(llvm::StringRef operands, llvm::StringRef attributes, bool takesEvents) {
  Signature signature;
  llvm::SmallVector<llvm::StringRef> forms;
  operands.split(forms, '|');
  for (llvm::StringRef formText : forms) {
    llvm::SmallVector<llvm::StringRef> specs;
    llvm::SplitString(formText, specs, ", ");
    OperandForm &form = signature.forms.emplace_back();
    for (llvm::StringRef spec : specs)
      form.operands.push_back(parseOperandSpec(spec));
  }
  llvm::SmallVector<llvm::StringRef> names;
  llvm::SplitString(attributes, names);
  for (llvm::StringRef name : names)
    signature.attributes.push_back(parseAttributeSpec(name));
  if (takesEvents)
    signature.attributes.insert(signature.attributes.end(),
                                {{Attribute::Wait}, {Attribute::Record}});
  return signature;
}

} // namespace ptovm
