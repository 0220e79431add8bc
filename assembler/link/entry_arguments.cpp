#include "assembler/link/entry_arguments.h"

#include "assembler/builder/literals.h"
#include "assembler/link/entry_choice.h"
#include "isa/module/operands.h"
#include "isa/support/format.h"
#include "isa/table/gm_address.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <map>

namespace ptovm {
namespace {

constexpr llvm::StringLiteral nullPointer = "nullptr";

/// Where a communication context keeps each rank's window.
constexpr int64_t contextFirstWindow = 4;

/// Every tensor lies at one offset in each rank's window, so any one can stand for the windows.
void fillContext(Global &context, GlobalId id, uint32_t ranks) {
  const auto constant = [](int64_t value) {
    return Expression{{{Operator::Constant, Scalar::ofInteger(value)}}};
  };
  std::vector<Expression> words(contextFirstWindow, constant(0));
  words[contextRankWord] = constant(int64_t{ranks} << 32);
  words[contextRankWord].postfix.push_back({Operator::Rank});
  words[contextRankWord].postfix.push_back({Operator::Add});
  for (const RankId rank : IdRange(RankId{ranks}))
    words.push_back(constant(GmAddress(rank, id, 0).raw()));
  if (!types::wide.contains(context.type))
    context.type = ElementType::U64;
  context.shape = {static_cast<int64_t>(words.size())};
  context.growable = false;
  context.initializer = {Initializer::Kind::List, std::move(words)};
}

std::optional<int64_t> parseIntegerArgument(llvm::StringRef text, ElementType type) {
  if (text == "true" || text == "false")
    return text == "true" ? 1 : 0;
  // The IR's integers have no sign, so either reading of the bits will do.
  return parseIntegerOfWidth(text, bitsOf(type));
}

Value parseArgument(const Parameter &parameter, llvm::StringRef text) {
  if (text.starts_with("%"))
    if (const auto special = findWordAs<SpecialRegister>(specialRegisterWords, text.drop_front()))
      return Value::ofRegister(registerOf(*special));
  if (double number = 0; isFloat(parameter.type) && !text.empty() && llvm::to_float(text, number))
    return {std::nullopt, Scalar::ofDouble(number)};
  if (const auto integer = parseIntegerArgument(text, parameter.type))
    return Value::ofInteger(*integer);
  refuseRequest(formatText("--arg {}: '{}' is not a value of type {}", parameter.name, text,
                           nameOf(parameter.type)),
                "give a number, or %rank, %ranks, %block, %blocks or %sub for each core's own");
}

class ArgumentBinder {
public:
  ArgumentBinder(Module &module, llvm::ArrayRef<Kernel> parts, const EntryRequest &request)
      : module_(module), parts_(parts), request_(request) {}

  EntryPrologues bind() {
    for (const auto &[name, text] : request_.arguments)
      requireParameterFor(name, text);
    EntryPrologues prologues;
    for (const Kernel &part : parts_) {
      std::vector<Instruction> &prologue = prologues.emplace_back();
      for (size_t position = 0; position < part.parameters.size(); ++position)
        prologue.push_back(setParameter(part, position));
    }
    if (!missing_.empty())
      refuseRequest(formatText("no --arg gives the value of {}", llvm::join(missing_, ", ")),
                    formatText("{}\ncomplete this command: {}\na pointer without --in starts as "
                               "zero; --out NAME=FILE saves one",
                               signatures(), completeCommand(parts_, request_)));
    return prologues;
  }

private:
  std::string signatures() const {
    std::string text = "the parameters are:";
    for (const Kernel &part : parts_)
      text += "\n  " + describeEntry(module_, part);
    return text;
  }

  void requireParameterFor(const std::string &name, llvm::StringRef text) const {
    for (const Kernel &part : parts_)
      for (const Parameter &parameter : part.parameters) {
        if (parameter.name == name && parameter.isPointer && text != nullPointer &&
            !text.starts_with("&"))
          refuseRequest(
              formatText("--arg {}: that parameter is a pointer", name),
              formatText("fill it with --in {}=FILE, or give it the value {}", name, nullPointer));
        if (parameter.name == name)
          return;
      }
    refuseRequest(formatText("--arg {}: there is no such parameter", name), signatures());
  }

  /// The parameters that are the same argument as this one, in the order of the entries.
  std::vector<const Parameter *> twinsOf(const Kernel &owner, size_t position) const {
    const Parameter &own = owner.parameters[position];
    if (defaultOf(own))
      return {&own};
    std::vector<const Parameter *> twins;
    for (const Kernel &part : parts_) {
      if (position >= part.parameters.size() || defaultOf(part.parameters[position]))
        continue;
      twins.push_back(&part.parameters[position]);
      if (twins.back()->isPointer != own.isPointer)
        refuseRequest(
            formatText("parameter {} is a pointer in only one of the two functions", position + 1),
            signatures());
    }
    return twins;
  }

  GlobalId tensorFor(const Kernel &part, size_t position) {
    const Parameter &named = *twinsOf(part, position).front();
    const ElementType type = request_.typeFor(named);
    const std::optional<int64_t> length = request_.inputLength(named.name, type);
    const auto [known, isNew] = tensors_.try_emplace(position, module_.globals.nextId());
    if (isNew && (module_.findGlobal(named.name) || module_.globals.size() >= maxGlobals))
      refuseRequest(formatText("no tensor can be made for the pointer {}", named.name),
                    "its name is taken, or there are too many tensors");
    if (isNew)
      module_.globals.add({.name = named.name,
                           .type = type,
                           .shape = {length.value_or(0)},
                           .growable = !length,
                           .location = part.location});
    if (!length && (named.takesAnyType || types::wide.contains(named.type)) &&
        part.parameters[position].role == ParameterRole::Context)
      fillContext(module_.globals[known->second], known->second, module_.ranks);
    return known->second;
  }

  std::optional<llvm::StringRef> givenFor(const Kernel &part, size_t position) const {
    for (const auto &[name, text] : llvm::reverse(request_.arguments))
      for (const Parameter *twin : twinsOf(part, position))
        if (twin->name == name)
          return text;
    return std::nullopt;
  }

  /// What `--arg y=&x` gives `y`.
  GlobalId sharedTensor(const Parameter &pointer, llvm::StringRef text) {
    for (const Kernel &part : parts_)
      for (const auto &[position, other] : llvm::enumerate(part.parameters))
        if (other.isPointer && other.name == text.drop_front() && !givenFor(part, position)) {
          const GlobalId tensor = tensorFor(part, position);
          module_.globals[tensor].otherNames.push_back(pointer.name);
          return tensor;
        }
    refuseRequest(formatText("--arg {}: '{}' is no pointer that has a tensor of its own",
                             pointer.name, text.drop_front()),
                  signatures());
  }

  Value valueFor(const Kernel &part, size_t position) {
    const Parameter &parameter = part.parameters[position];
    if (const std::optional<llvm::StringRef> text = givenFor(part, position))
      return parseArgument(parameter, *text);
    if (const std::optional<SpecialRegister> special = defaultOf(parameter))
      return Value::ofRegister(registerOf(*special));
    if (twinsOf(part, position).front() == &parameter)
      missing_.push_back(parameter.name);
    return {};
  }

  /// The other read-only registers fit any type.
  void requireRoomForBlocks(const Parameter &parameter, const Value &value) const {
    const bool isCount = value.reg == registerOf(SpecialRegister::Blocks);
    const int64_t most = int64_t{module_.blocks} - (isCount ? 0 : 1);
    if ((isCount || value.reg == registerOf(SpecialRegister::Block)) &&
        !canHold(parameter.type, Scalar::ofInteger(most)))
      refuseRequest(formatText("{} is {}, which cannot hold {}", parameter.name,
                               nameOf(parameter.type), most),
                    "run fewer blocks, or widen the parameter");
  }

  Instruction setParameter(const Kernel &part, size_t position) {
    const Parameter &parameter = part.parameters[position];
    const Value target = Value::ofRegister(parameter.reg);
    if (const auto text = givenFor(part, position);
        parameter.isPointer && text && text != nullPointer)
      return {
          Opcode::Addr, 0, {target, TensorRef{sharedTensor(parameter, *text)}}, {}, part.location};
    if (parameter.isPointer && givenFor(part, position))
      return {Opcode::Mov, 0, {target, Value::ofInteger(0)}, {}, part.location};
    if (parameter.isPointer)
      return {Opcode::Addr, 0, {target, TensorRef{tensorFor(part, position)}}, {}, part.location};
    Value value = valueFor(part, position);
    requireRoomForBlocks(parameter, value);
    ElementType type = parameter.type;
    // `mov` lacks the 8-bit and 4-bit floats, all of whose values f32 has.
    if (isFloat(type) && !types::scalars.contains(type)) {
      if (!value.reg)
        value.constant = Scalar::ofDouble(coerce(value.constant, type).toDouble());
      type = ElementType::F32;
    }
    return {Opcode::Mov,
            0,
            {target, value},
            {{Attribute::Type, static_cast<Word>(type)}},
            part.location};
  }

  Module &module_;
  llvm::ArrayRef<Kernel> parts_;
  const EntryRequest &request_;
  std::map<size_t, GlobalId> tensors_;
  std::vector<std::string> missing_;
};

} // namespace

EntryPrologues bindArguments(Module &module, llvm::ArrayRef<Kernel> parts,
                             const EntryRequest &request) {
  return ArgumentBinder(module, parts, request).bind();
}

} // namespace ptovm
