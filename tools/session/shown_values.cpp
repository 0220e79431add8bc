#include "tools/session/shown_values.h"

#include "assembler/text/operand_query.h"
#include "interp/engine/operands.h"
#include "interp/state/fault.h"

#include <llvm/ADT/StringExtras.h>

namespace ptovm {

TensorRef parseShown(const Program &program, llvm::StringRef text) {
  constexpr int64_t mostElements = int64_t{1} << 24;
  llvm::Expected<TensorRef> operand = parseShownTensor(program.module(), text);
  if (!operand)
    throw Fault(Code::Input, llvm::toString(operand.takeError()));
  if (program.module().globals[std::get<GlobalId>(operand->base)].growable)
    return *operand;

  GlobalMemory memory;
  memory.declare(program.module());
  const int64_t count = OperandReader(program, memory, Core()).tensor(*operand).elementCount();
  if (count > mostElements)
    throw Fault(Code::Input, formatText("{} elements are too many to print", count),
                "save the tensor with --out");
  return *operand;
}

void printShown(llvm::raw_ostream &out, const ShownValues &shown,
                llvm::function_ref<std::string(Scalar)> spell) {
  const bool isList = shown.values.size() != 1;
  out << shown.operand << (isList ? " = {" : " = ");
  llvm::ListSeparator comma;
  for (const Scalar value : shown.values)
    out << comma << spell(value);
  if (isList)
    out << '}';
}

void printShown(llvm::raw_ostream &out, llvm::ArrayRef<ShownValues> all) {
  for (const ShownValues &shown : all) {
    printShown(out, shown, [](Scalar value) { return toString(value); });
    out << '\n';
  }
}

} // namespace ptovm
