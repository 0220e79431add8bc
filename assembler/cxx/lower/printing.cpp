// `printf`, `puts` and `putchar`. The machine's `printf` takes only numbers, so a text is either
// written into its format, or printed a character at a time.
#include "assembler/cxx/lower/lowering.h"
#include "isa/module/print_format.h"
#include "isa/support/format.h"
#include "isa/support/text.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>

namespace ptovm::cxx {
namespace {

std::string spellingOf(const FormatPiece &piece) {
  return formatText("%{}{}{}{}{}", piece.flags, piece.width, piece.precision, piece.length,
                    std::string(1, piece.conversion));
}

class Printing {
public:
  Printing(Lowering &lowering, llvm::ArrayRef<llvm::Use> arguments)
      : lowering_(lowering), arguments_(arguments) {}

  void print(llvm::StringRef format) {
    llvm::Expected<std::vector<FormatPiece>> pieces = parsePrintFormat(format);
    if (!pieces)
      throw Error(validText(llvm::toString(pieces.takeError())));
    for (const FormatPiece &piece : *pieces) {
      addText(piece.text);
      if (piece.valueCount() > arguments_.size())
        throw Error(formatText("printf has no value for '{}'", spellingOf(piece)));
      if (piece.conversion == 's')
        addString(piece);
      else if (piece.conversion != 0)
        addNumber(piece);
    }
    flush();
  }

private:
  void addText(llvm::StringRef text) { format_ += replaceEvery(text, "%", "%%"); }

  void flush() {
    if (format_.empty())
      return;
    values_.insert(values_.begin(), validText(std::exchange(format_, {})));
    lowering_.emit(Opcode::Printf, std::exchange(values_, {}));
  }

  /// On the host, the wrong kind of value prints whatever another register holds.
  const llvm::Value *take(const FormatPiece &piece, bool wantsFloat) {
    const llvm::Value *value = std::exchange(arguments_, arguments_.drop_front()).front();
    if (wantsFloat ? !value->getType()->isFloatingPointTy() : !value->getType()->isIntOrPtrTy())
      throw Error(formatText("'{}' of printf takes {}, which its value is not", spellingOf(piece),
                             wantsFloat ? "a float" : "an integer"));
    return value;
  }

  void addNumber(const FormatPiece &piece) {
    if (values_.size() + piece.valueCount() >= maxOperands)
      flush();
    format_ += spellingOf(piece);
    for (size_t left = piece.valueCount(); left > 0; --left)
      values_.emplace_back(lowering_.valueOf(take(piece, left == 1 && piece.takesFloat())));
  }

  Value sizeIn(const FormatPiece &piece, llvm::StringRef field) {
    int64_t size = 0;
    field.getAsInteger(10, size);
    return field == "*" ? lowering_.valueOf(take(piece, false)) : Value::ofInteger(size);
  }

  void pad(Value count) {
    const Value zero = Value::ofInteger(0);
    lowering_.emitLoop(lowering_.compute(Opcode::Max, {count, zero}), [&](Value, const Operand &) {
      lowering_.emit(Opcode::Printf, {std::string(" ")});
    });
  }

  void addString(const FormatPiece &piece) {
    Value width = sizeIn(piece, piece.width);
    std::optional<Value> most;
    if (!piece.precision.empty())
      most = sizeIn(piece, piece.precision.drop_front());
    const llvm::Value *pointer = take(piece, false);
    if (!pointer->getType()->isPointerTy() || !piece.length.empty())
      throw Error(formatText("'{}' of printf takes a pointer to char", spellingOf(piece)));
    if (llvm::StringRef text;
        piece.width.empty() && !most && llvm::getConstantStringInfo(pointer, text))
      return addText(text);

    flush();
    const Value text = lowering_.valueOf(pointer);
    const Value length = lengthOfText(lowering_, text, most);
    // A negative width pads on the right.
    if (piece.flags.contains('-'))
      width = lowering_.compute(Opcode::Neg, {lowering_.compute(Opcode::Abs, {width})});
    if (!piece.width.empty())
      pad(lowering_.compute(Opcode::Sub, {width, length}));
    lowering_.emitLoop(length, [&](Value at, const Operand &) {
      lowering_.emit(Opcode::Printf, {std::string("%c"), loadByte(lowering_, text, at)});
    });
    if (!piece.width.empty())
      pad(lowering_.compute(Opcode::Neg, {lowering_.compute(Opcode::Add, {width, length})}));
  }

  Lowering &lowering_;
  llvm::ArrayRef<llvm::Use> arguments_;
  std::string format_;
  std::vector<Operand> values_;
};

/// Adds the literals that conditions choose `format` from.
void findFormats(const llvm::Value *format, llvm::SetVector<const llvm::Value *> &choices) {
  if (!choices.insert(format))
    return;
  if (llvm::isa<llvm::PHINode, llvm::SelectInst>(format)) {
    for (const llvm::Value *operand : llvm::cast<llvm::User>(format)->operands())
      if (operand->getType()->isPointerTy())
        findFormats(operand, choices);
  } else if (llvm::StringRef text; !llvm::getConstantStringInfo(format, text)) {
    throw Error("the format of printf must be known when the kernel is compiled",
                "print any other text with \"%s\"");
  }
}

} // namespace

void lowerPrinting(Lowering &lowering, const llvm::CallInst &call) {
  const llvm::StringRef name = call.getCalledFunction()->getName();
  if (!call.use_empty())
    throw Error(formatText("a kernel cannot use the result of {}", name));
  const llvm::ArrayRef<llvm::Use> arguments(call.arg_begin(), call.arg_end());
  if (name != "printf")
    return Printing(lowering, arguments).print(name == "puts" ? "%s\n" : "%c");
  const llvm::Value *chosen = arguments.front();
  llvm::SetVector<const llvm::Value *> choices;
  findFormats(chosen, choices);
  for (const llvm::Value *choice : choices) {
    llvm::StringRef format;
    if (!llvm::getConstantStringInfo(choice, format))
      continue;
    const LabelId next = lowering.builder.newLabel();
    if (choice != chosen)
      lowering.emit(Opcode::Bne, {lowering.valueOf(chosen), lowering.valueOf(choice),
                                  ModuleBuilder::target(next)});
    Printing(lowering, arguments.drop_front()).print(format);
    lowering.builder.bind(next);
  }
}

} // namespace ptovm::cxx
