#include "tools/repl/source_names.h"

#include "interp/debug/subject.h"
#include "interp/engine/describe.h"
#include "interp/state/fault.h"
#include "isa/module/printer.h"
#include "isa/support/text.h"
#include "isa/support/words.h"
#include "isa/table/private_address.h"
#include "tools/repl/query.h"

#include <llvm/ADT/STLExtras.h>

namespace ptovm {
namespace {

/// The variables of one core at its current instruction.
class SourceScope {
public:
  SourceScope(const Machine &machine, CoreId core)
      : machine_(machine), module_(machine.module()), core_(machine.core(core)) {}

  bool isLive(const Variable &variable) const {
    return core_.status != Core::Status::Idle && variable.begin <= core_.frame.pc &&
           core_.frame.pc < variable.end;
  }

  const Variable *find(llvm::StringRef name) const {
    const auto found = llvm::find_if(module_.variables, [&](const Variable &variable) {
      return variable.name == name && isLive(variable);
    });
    return found == module_.variables.end() ? nullptr : &*found;
  }

  /// The number of its elements, if it is an array of numbers.
  std::optional<int64_t> lengthOf(const Variable &variable) const {
    const auto *object = std::get_if<PrivateId>(&variable.home);
    if (!object || variable.isPointer || module_.privates[*object].bytes <= bytesOf(variable.type))
      return std::nullopt;
    return module_.privates[*object].bytes / bytesOf(variable.type);
  }

  Scalar valueOf(const Variable &variable, int64_t element = 0) const {
    const ElementType type = variable.isPointer ? ElementType::I64 : variable.type;
    if (const auto *object = std::get_if<PrivateId>(&variable.home))
      return core_.frame.privates.load(module_, privateAddress(*object) + element * bytesOf(type),
                                       type);
    const auto &home = std::get<Value>(variable.home);
    if (!home.reg)
      return coerce(home.constant, type);
    Scalar value = readRegister(machine_, {core_.id, *home.reg}).value_or(Scalar{});
    value.bits += home.constant.bits;
    return coerce(value, type);
  }

  std::string spell(const Variable &variable) const {
    constexpr int64_t mostElements = 64;
    if (const std::optional<int64_t> length = lengthOf(variable)) {
      std::string text;
      for (int64_t index = 0; index < std::min(*length, mostElements); ++index)
        text += (index == 0 ? "{" : ", ") + toString(valueOf(variable, index));
      return text + (*length > mostElements ? ", ...}" : "}");
    }
    const Scalar value = valueOf(variable);
    if (!variable.isPointer)
      return toString(value);
    const GmAddress address(value.integer());
    return pointsIntoTensor(variable)
               ? formatText("&{}[{}]{}", module_.globals[address.tensor()].name, elementAt(address),
                            module_.ranks > 1 ? formatText("@{}", indexOf(address.rank())) : "")
               : "0x" + llvm::utohexstr(value.bits, true);
  }

  /// Takes the variable, tile or tensor that starts `text`, if one does, and returns its operand.
  std::optional<std::string> takeOperand(llvm::StringRef &text, ScalarsAs scalars) const {
    const llvm::StringRef name = text.take_while(isNameCharacter);
    if (const Variable *variable = find(name)) {
      text = text.drop_front(name.size());
      return variable->isPointer || lengthOf(*variable) ? takeElement(*variable, text)
                                                        : operandFor(*variable, scalars);
    }
    if (std::optional<std::string> handle = takeHandle(text))
      return handle;
    if (!module_.findGlobal(name) &&
        std::ranges::count(module_.variables, name, &Variable::name) > 0)
      throw Fault(Code::Input, formatText("'{}' has no value at this line", name),
                  "`info locals` lists the variables that have one");
    return std::nullopt;
  }

private:
  bool pointsIntoTensor(const Variable &variable) const {
    const int64_t address = valueOf(variable).integer();
    return spaceOfAddress(address) == AddressSpace::Gm &&
           machine_.memory().holds(Buffer(GmAddress(address)));
  }

  int64_t elementAt(GmAddress address) const {
    return address.offset() * 8 / bitsOf(module_.globals[address.tensor()].type);
  }

  std::string operandFor(const Variable &variable, ScalarsAs scalars) const {
    const auto *home = std::get_if<Value>(&variable.home);
    if (scalars == ScalarsAs::Registers && home && home->reg && home->constant.bits == 0)
      return "%" + spellName(module_.registers[*home->reg]);
    const Scalar value = valueOf(variable);
    const std::string number = toString(value);
    const bool looksWhole = isFloat(value.type) && number.find_first_of(".en") == std::string::npos;
    return formatText("({}{})", number, looksWhole ? ".0" : "");
  }

  /// `p[i]`, for a pointer or an array. A pointer to the start of its namesake is that tensor.
  std::string takeElement(const Variable &variable, llvm::StringRef &text) const {
    const GmAddress address(valueOf(variable).integer());
    const bool isInTensor = variable.isPointer && pointsIntoTensor(variable);
    const Global *tensor = isInTensor ? &module_.globals[address.tensor()] : nullptr;
    if (tensor && tensor->name == variable.name && address.offset() == 0 &&
        address.rank() == core_.rank)
      return spellName(tensor->name);
    const auto [subscript, rest] = text.drop_front(text.empty() ? 0 : 1).split(']');
    if (!text.starts_with("[") ||
        (variable.isPointer && (!tensor || tensor->type != variable.type)))
      throw Fault(Code::Input, formatText("'{}' is {}", variable.name, spell(variable)),
                  "name one element of an array, or a tensor with the elements to show");
    text = rest;
    const int64_t index =
        TypedExpression(module_, resolveSourceNames(machine_, core_.id, subscript))
            .evaluate(machine_, core_.id)
            .integer();
    if (tensor)
      return formatText("{}[{}]@{}", spellName(tensor->name), elementAt(address) + index,
                        indexOf(address.rank()));
    if (index < 0 || index >= *lengthOf(variable))
      throw Fault(Code::Input, formatText("'{}' has no element {}", variable.name, index));
    return formatText("({})", toString(valueOf(variable, index)));
  }

  /// The handles that the code names, from the current instruction backwards and then forwards.
  std::vector<llvm::StringRef> handlesByNearness() const {
    std::vector<llvm::StringRef> before;
    std::vector<llvm::StringRef> after;
    for (const CodeIndex index : IdRange(module_.code.nextId()))
      for (const Operand &operand : module_.code[index].operands) {
        auto &names = index < core_.frame.pc ? before : after;
        const auto *tensor = std::get_if<TensorRef>(&operand);
        if (const auto *tile = std::get_if<TileRef>(&operand))
          names.emplace_back(module_.tiles[tile->tile].name);
        else if (const auto *view = tensor ? std::get_if<ViewId>(&tensor->base) : nullptr)
          names.emplace_back(module_.views[*view].name);
      }
    std::ranges::reverse(before);
    llvm::append_range(before, after);
    return before;
  }

  /// A tile is as the last instruction that took it saw it.
  std::optional<std::string> takeHandle(llvm::StringRef &text) const {
    llvm::StringRef best;
    for (const llvm::StringRef handle : handlesByNearness())
      if (const llvm::StringRef name = variableOfHandle(handle);
          name.size() > variableOfHandle(best).size() && text.starts_with(name) &&
          text.drop_front(name.size()).take_while(isNameCharacter).empty())
        best = handle;
    if (best.empty())
      return std::nullopt;
    const llvm::StringRef name = variableOfHandle(best);
    text = text.drop_front(name.size());
    if (text.starts_with("[") && !text.split(']').first.contains(','))
      throw Fault(Code::Input, formatText("'{}' takes [rows, columns]", name),
                  formatText("of an array of tiles, `{}` is the one that was used last", name));
    return "%" + spellName(best);
  }

  const Machine &machine_;
  const Module &module_;
  const Core &core_;
};

} // namespace

std::string resolveSourceNames(const Machine &machine, CoreId core, llvm::StringRef text,
                               ScalarsAs scalars) {
  if (!isFromCxx(machine.module()))
    return text.str();
  const SourceScope scope(machine, core);
  if (text.starts_with("*") && llvm::all_of(text.drop_front(), isNameCharacter))
    return resolveSourceNames(machine, core, text.drop_front().str() + "[0]");
  if (!llvm::all_of(text, isNameCharacter))
    scalars = ScalarsAs::Values;
  std::string resolved;
  while (!text.empty()) {
    const bool startsName = (llvm::isAlpha(text[0]) || text[0] == '_') && !resolved.ends_with('%');
    if (const auto operand = startsName ? scope.takeOperand(text, scalars) : std::nullopt) {
      resolved += *operand;
      continue;
    }
    const size_t length = std::max<size_t>(text.take_while(isNameCharacter).size(), 1);
    resolved += text.take_front(length);
    text = text.drop_front(length);
  }
  return resolved;
}

std::string statementInAssembly(const Machine &machine, CoreId core, llvm::StringRef text) {
  auto [name, arguments] = text.split('(');
  name = name.rtrim();
  arguments = arguments.rtrim("; ");
  if (!isFromCxx(machine.module()) || !arguments.consume_back(")"))
    return text.str();
  if (findWord("set_flag wait_flag pipe_barrier", name))
    return formatText("{} {}", name, resolveSourceNames(machine, core, arguments));
  if (name == "dsb" && arguments.consume_front("DSB_"))
    return "dsb." + arguments.lower();
  if (name != "dcci")
    return text.str();
  if (arguments.contains("ENTIRE_DATA_CACHE"))
    return "dcci.entire";
  llvm::StringRef address = arguments.split(',').first.trim();
  if (address.starts_with("(") && address.contains("*)"))
    address = address.split("*)").second.ltrim();
  const bool isElement = address.consume_front("&");
  return "dcci " + resolveSourceNames(machine, core, address.str() + (isElement ? "" : "[0]"));
}

std::optional<std::string> spellAggregate(const Machine &machine, CoreId core,
                                          llvm::StringRef text) {
  const SourceScope scope(machine, core);
  const Variable *variable = scope.find(text);
  if (!variable || machine.module().findGlobal(text) ||
      (!variable->isPointer && !scope.lengthOf(*variable)))
    return std::nullopt;
  return scope.spell(*variable);
}

std::vector<std::string> listVariables(const Machine &machine, CoreId core) {
  const SourceScope scope(machine, core);
  std::vector<std::string> lines;
  for (const Variable &variable : machine.module().variables)
    if (scope.isLive(variable))
      lines.push_back(formatText("{} = {}", variable.name, scope.spell(variable)));
  llvm::sort(lines);
  return lines;
}

} // namespace ptovm
