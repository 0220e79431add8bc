// The markers by which a header spells an instruction of the machine.
#include "assembler/cxx/ir/markers.h"
#include "assembler/cxx/lower/lowering.h"
#include "isa/support/format.h"
#include "isa/support/text.h"

#include <llvm/ADT/StringExtras.h>

namespace ptovm::cxx {
namespace {

/// An instruction that is not yet emitted.
struct Draft {
  Opcode opcode{};
  std::vector<Operand> operands;
  std::vector<AttributeValue> attributes;
};

/// A word that a number chooses: an option's, or with no key the pipe at `position`.
struct WordChoice {
  llvm::StringRef key;
  size_t position = 0;
  llvm::StringRef words;
  const llvm::Value *index = nullptr;
};

const AttributeInfo &attributeNamed(Opcode opcode, llvm::StringRef key) {
  for (const AttributeSpec &spec : signatureOf(opcode).attributes)
    if (infoOf(spec.attribute).key == key)
      return infoOf(spec.attribute);
  throw Error(formatText("{} takes no {}", infoOf(opcode).mnemonic, key));
}

void applyWord(Draft &draft, const WordChoice &choice, llvm::StringRef word) {
  if (word == "-" && !choice.key.empty())
    return;
  const AttributeInfo *info =
      choice.key.empty() ? nullptr : &attributeNamed(draft.opcode, choice.key);
  if (info && word == "+")
    return draft.attributes.push_back({info->attribute, Absent{}});
  const std::optional<size_t> number = findWord(info ? info->words : pipeWords, word);
  if (!number)
    throw Error(formatText("{} cannot take this {}", infoOf(draft.opcode).mnemonic,
                           info ? choice.key : "pipe"));
  if (info)
    draft.attributes.push_back({info->attribute, static_cast<Word>(*number)});
  else
    draft.operands[choice.position] = static_cast<Pipe>(*number);
}

/// Whether `value` can be `number`, as far as its choices between constants show.
bool mayEqual(const llvm::Value *value, uint64_t number,
              llvm::SmallPtrSetImpl<const llvm::Value *> &seen) {
  if (const auto *constant = llvm::dyn_cast<llvm::ConstantInt>(value))
    return constant->getZExtValue() == number;
  if (!llvm::isa<llvm::PHINode, llvm::SelectInst, llvm::ZExtInst, llvm::SExtInst>(value))
    return true;
  const auto *instruction = llvm::cast<llvm::Instruction>(value);
  return seen.insert(value).second &&
         llvm::any_of(llvm::drop_begin(instruction->operands(), llvm::isa<llvm::SelectInst>(value)),
                      [&](const llvm::Value *each) { return mayEqual(each, number, seen); });
}

bool mayRebindOperands(Opcode opcode) {
  return infoOf(opcode).instructionClass == InstructionClass::Issue &&
         opcode != Opcode::ScalarUse &&
         llvm::any_of(signatureOf(opcode).forms, [](const OperandForm &form) {
           return llvm::any_of(form.operands, [](const OperandSpec &spec) {
             return spec.kind == OperandKind::Tile || spec.kind == OperandKind::View;
           });
         });
}

class InstructionLowering {
public:
  explicit InstructionLowering(Lowering &lowering) : lowering_(lowering) {}

  void lower(const llvm::CallInst &call) {
    llvm::Expected<Mnemonic> mnemonic = findMnemonic(textArgument(call, 0));
    if (!mnemonic)
      throw Error(llvm::toString(mnemonic.takeError()));
    Draft draft{mnemonic->opcode, {}, mnemonic->suffixes};
    lowering_.handles.beginInstruction(mayRebindOperands(draft.opcode));
    std::vector<WordChoice> choices;
    for (const llvm::Value *argument : llvm::drop_begin(call.args())) {
      const llvm::CallInst &marker = markerCall(argument);
      switch (*markerOf(argument)) {
      case Marker::Nothing:
        break;
      case Marker::Option:
        if (markerOf(marker.getArgOperand(1)) != Marker::Nothing)
          draft.attributes.push_back(
              {attributeNamed(draft.opcode, textArgument(marker, 0)).attribute,
               operandFor(marker.getArgOperand(1))});
        break;
      case Marker::Word:
        choices.push_back(
            {textArgument(marker, 0), 0, textArgument(marker, 1), marker.getArgOperand(2)});
        break;
      case Marker::Pipe:
        choices.push_back(
            {"", draft.operands.size(), textArgument(marker, 0), marker.getArgOperand(1)});
        draft.operands.emplace_back();
        break;
      case Marker::Tile:
        draft.operands.emplace_back(TileRef{
            lowering_.handles.tileFor(marker, mayBeTmp(draft.opcode, draft.operands.size()))});
        break;
      default:
        draft.operands.push_back(operandFor(argument));
      }
    }
    emitEachChoice(std::move(draft), choices, false);
  }

private:
  /// Kernels declare a tmp with any shape, and leave the room that it needs after its address.
  static bool mayBeTmp(Opcode opcode, size_t position) {
    return llvm::any_of(signatureOf(opcode).forms, [&](const OperandForm &form) {
      return position < form.operands.size() && form.operands[position].name == "tmp";
    });
  }

  static const llvm::CallInst &markerCall(const llvm::Value *operand) {
    if (!markerOf(operand))
      throw Error("the form of this call must be known when the kernel is compiled",
                  "choose between whole calls with if, or make its mode a constant");
    return *llvm::cast<llvm::CallInst>(operand);
  }

  Operand operandFor(const llvm::Value *operand) {
    const llvm::CallInst &call = markerCall(operand);
    const auto argument = [&](unsigned position) {
      return lowering_.valueOf(call.getArgOperand(position));
    };
    switch (*markerOf(operand)) {
    case Marker::Int:
    case Marker::Real:
      return argument(0);
    case Marker::Out:
      return lowering_.valueOf(operand);
    case Marker::Text:
      return textArgument(call, 0).str();
    case Marker::About: {
      const llvm::StringRef name = lowering_.file.names().nameOf(call.getArgOperand(0));
      return replaceEvery(textArgument(call, 1), "@", name.empty() ? "a tensor" : name);
    }
    case Marker::None:
      return Absent{};
    case Marker::List:
      return listOf(lowering_, operand);
    case Marker::Pointer:
      return TensorRef{Pointer{lowering_.addressOf(call.getArgOperand(0))}};
    case Marker::Tile:
    case Marker::Shaped:
      return TileRef{lowering_.handles.tileFor(call)};
    case Marker::Cell:
      if (markerOf(call.getArgOperand(0)) != Marker::Tile &&
          markerOf(call.getArgOperand(0)) != Marker::Shaped)
        break;
      return TileRef{.tile = lowering_.handles.tileFor(markerCall(call.getArgOperand(0))),
                     .cell = std::array{argument(1), argument(2)}};
    case Marker::View:
      return TensorRef{lowering_.handles.viewFor(call)};
    default:
      break;
    }
    throw Error(formatText("{} is not an operand", call.getCalledFunction()->getName()));
  }

  bool namesForeignPipe(const Draft &draft) const {
    return llvm::any_of(draft.operands, [&](const Operand &operand) {
      const auto *pipe = std::get_if<Pipe>(&operand);
      return pipe && !lowering_.builder.module().profile().hasPipe(lowering_.kind, *pipe);
    });
  }

  static bool isMetRequirement(const Draft &draft) {
    if (draft.opcode != Opcode::Require || draft.operands.empty())
      return false;
    const auto *condition = std::get_if<Value>(draft.operands.data());
    return condition && !condition->reg && condition->constant.bits != 0;
  }

  void emitDraft(Draft draft, bool isOneOfSeveral) {
    if (isMetRequirement(draft))
      return;
    const bool isFlag = draft.opcode == Opcode::SetFlag || draft.opcode == Opcode::WaitFlag;
    // Code that both halves of a file share may order pipes that only one of them has.
    if (namesForeignPipe(draft) && lowering_.translation.hasCoreGuards &&
        (isFlag || draft.opcode == Opcode::PipeBarrier))
      return;
    const bool joinsNoPair = isFlag && draft.operands.size() > 1 &&
                             (draft.operands[0] == draft.operands[1] ||
                              llvm::is_contained(draft.operands, Operand(Pipe::All)));
    if (isOneOfSeveral && (joinsNoPair || namesForeignPipe(draft)))
      return stopRun(draft, "pipe");
    lowering_.emit(draft.opcode, std::move(draft.operands), std::move(draft.attributes));
  }

  void stopRun(const Draft &draft, llvm::StringRef what) {
    lowering_.stopRun(formatText("{} cannot take this {}", infoOf(draft.opcode).mnemonic, what));
  }

  /// A word is part of the instruction, so one that is chosen at run time needs one for each.
  void emitEachChoice(Draft draft, llvm::ArrayRef<WordChoice> choices, bool isOneOfSeveral) {
    if (choices.empty())
      return emitDraft(std::move(draft), isOneOfSeveral);
    const WordChoice &choice = choices.front();
    const Value index = lowering_.valueOf(choice.index);
    if (!index.reg) {
      applyWord(draft, choice, wordAt(choice.words, index.constant.bits));
      return emitEachChoice(std::move(draft), choices.drop_front(), isOneOfSeveral);
    }
    ModuleBuilder &builder = lowering_.builder;
    const LabelId end = builder.newLabel();
    for (size_t number = 0; !wordAt(choice.words, number).empty(); ++number) {
      llvm::SmallPtrSet<const llvm::Value *, 8> seen;
      if (!mayEqual(choice.index, number, seen))
        continue;
      Draft chosen = draft;
      try {
        applyWord(chosen, choice, wordAt(choice.words, number));
      } catch (const Error &) {
        continue;
      }
      const LabelId next = builder.newLabel();
      lowering_.emit(Opcode::Bne, {index, Value::ofInteger(static_cast<int64_t>(number)),
                                   ModuleBuilder::target(next)});
      emitEachChoice(std::move(chosen), choices.drop_front(), true);
      lowering_.emit(Opcode::Jmp, {ModuleBuilder::target(end)});
      builder.bind(next);
    }
    stopRun(draft, choice.key.empty() ? "pipe" : choice.key);
    builder.bind(end);
  }

  Lowering &lowering_;
};

void lowerAssertion(Lowering &lowering, const llvm::CallInst &call) {
  const Value condition = lowering.valueOf(call.getArgOperand(0));
  if (condition.reg || condition.constant.bits == 0)
    lowering.emit(Opcode::Assert, {condition, validText(textArgument(call, 1).str())});
  if (markerOf(&call) == Marker::IfSet)
    lowering.move(lowering.valueOf(&call), lowering.valueOf(call.getArgOperand(2)), call.getType());
}

} // namespace

void lowerMarker(Lowering &lowering, const llvm::CallInst &call) {
  const Marker marker = *markerOf(&call);
  if (marker == Marker::Do)
    InstructionLowering(lowering).lower(call);
  else if (marker == Marker::Refuse)
    throw Error(textArgument(call, 0).str());
  else if (marker == Marker::Assert || marker == Marker::IfSet)
    lowerAssertion(lowering, call);
  else if (marker == Marker::RealOf)
    lowering.emitInto(lowering.valueOf(&call), Opcode::Mov,
                      {lowering.valueOf(call.getArgOperand(0))}, ElementType::F64);
}

} // namespace ptovm::cxx
