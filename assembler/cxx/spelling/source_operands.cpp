#include "assembler/cxx/spelling/source_operands.h"

#include "assembler/cxx/spelling/excerpt.h"
#include "isa/analysis/places.h"
#include "isa/module/sync_steps.h"
#include "isa/support/format.h"
#include "isa/support/words.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Regex.h>

namespace ptovm::cxx {
namespace {

std::string asEventId(const std::string &number) {
  return formatText("static_cast<event_t>({})", number);
}

std::optional<std::string> idArgumentOf(CodeIndex instruction, const Module &module, bool asEvent) {
  const SourceMap &sources = module.sources;
  const LocationId own = module.code[instruction].location;
  const LocationId call = outermostWrapperOf(module, own);
  const Excerpt excerpt(call, sources);
  const auto arguments = excerpt.arguments();
  const std::string callee = functionCalledAt(call, sources).value_or("");
  if (call != own && arguments.size() == 1) {
    const std::optional<std::string> id =
        excerpt.expression(arguments[0].first, arguments[0].second);
    return id && asEvent ? asEventId(*id) : id;
  }
  size_t position = arguments.size() - 1;
  if (callee == "get_buf" || callee == "rls_buf")
    position = 1;
  else if (!llvm::StringRef(callee).ends_with("SetFlag") &&
           !llvm::StringRef(callee).ends_with("WaitFlag") &&
           !llvm::StringRef(callee).contains("Mutex::") &&
           !llvm::is_contained(
               {"set_flag", "wait_flag", "wait_flag_dev", "set_intra_block", "wait_intra_block"},
               callee))
    return std::nullopt;
  if (position >= arguments.size())
    return std::nullopt;
  return excerpt.expression(arguments[position].first, arguments[position].second);
}

/// `slot`, for the instruction of a statement such as `slot = 1 - slot;` or `slot ^= 1;`.
std::optional<std::string> variableUpdatedBy(CodeIndex instruction, const Module &module) {
  const Excerpt excerpt(module.code[instruction].location, module.sources);
  size_t name = excerpt.here;
  while (name > 0 && !excerpt.is(name - 1, ";") && !excerpt.is(name - 1, "{"))
    --name;
  if (!excerpt.isWord(name))
    return std::nullopt;
  const llvm::StringRef variable = excerpt.tokens[name].text;
  bool readsItself = name + 1 == excerpt.here && excerpt.isPair(name + 1, "^=");
  if (excerpt.is(name + 1, "="))
    for (size_t at = name + 2; at < excerpt.size() && !excerpt.is(at, ";"); ++at)
      readsItself |= excerpt.is(at, variable);
  return readsItself ? std::optional(variable.str()) : std::nullopt;
}

/// The waits that a call begins with, which are those for the events among its arguments.
std::vector<CodeIndex> openingWaitsAt(LocationId call, const Module &module) {
  std::vector<CodeIndex> waits;
  for (const CodeIndex index : IdRange(module.code.nextId())) {
    const Opcode opcode = module.code[index].opcode;
    if (module.code[index].location != call || opcode == Opcode::PipeBarrier ||
        infoOf(opcode).instructionClass == InstructionClass::Register)
      continue;
    if (opcode != Opcode::WaitFlag)
      break;
    waits.push_back(index);
  }
  return waits;
}

} // namespace

// Clang places `event = CALL()` at its `=`, and `Event<...> event = CALL()` at the call.
std::optional<std::string> eventUsedBy(CodeIndex instruction, const Module &module) {
  const Instruction &flag = module.code[instruction];
  if ((flag.opcode != Opcode::SetFlag && flag.opcode != Opcode::WaitFlag) ||
      macroUsedAt(flag.location, module.sources))
    return std::nullopt;
  const Excerpt excerpt(flag.location, module.sources);
  const size_t here = excerpt.here;
  const auto placeBefore = [&](size_t end) {
    return excerpt.expression(excerpt.startOfPlace(end), end);
  };
  if (excerpt.is(here - 1, ".") && excerpt.isOneOf(here, "Record Init Wait"))
    return placeBefore(here - 1);
  if (flag.opcode == Opcode::SetFlag)
    return excerpt.is(here, "=")       ? placeBefore(here)
           : excerpt.is(here - 1, "=") ? placeBefore(here - 1)
                                       : std::nullopt;
  const std::vector<CodeIndex> waits = openingWaitsAt(flag.location, module);
  const auto arguments = excerpt.arguments();
  const auto fromEnd = static_cast<size_t>(waits.end() - llvm::find(waits, instruction));
  if (fromEnd == 0 || fromEnd > arguments.size() ||
      excerpt.is(excerpt.endOfName() - 1, "wait_flag"))
    return std::nullopt;
  const auto [begin, end] = arguments[arguments.size() - fromEnd];
  return excerpt.startOfPlace(end) == begin ? excerpt.expression(begin, end) : std::nullopt;
}

// A FIFO's destructor, which awaits the last free slots, is placed at the end of its scope.
FlagOwner fifoEndAt(LocationId location, const SourceMap &sources) {
  const Excerpt excerpt(location, sources);
  const size_t name = std::max(excerpt.here + 1, excerpt.endOfName()) - 1;
  if (excerpt.isOneOf(name, "TPOP TFREE wait free"))
    return FlagOwner::FifoConsumer;
  return excerpt.isOneOf(name, "TPUSH TALLOC allocate record }") ? FlagOwner::FifoProducer
                                                                 : FlagOwner::None;
}

std::optional<std::string> idUsedBy(CodeIndex instruction, const Module &module, bool asEvent) {
  if (idOperandOf(module.code[instruction]))
    if (std::optional<std::string> argument = idArgumentOf(instruction, module, asEvent))
      return argument;
  const Value &id = idGivenBy(module.code[instruction]);
  for (const Variable &variable : module.variables)
    if (const auto *home = std::get_if<Value>(&variable.home);
        home && *home == id && variable.end > instruction)
      return asEvent ? asEventId(variable.name) : variable.name;
  const std::optional<std::string> updated = variableUpdatedBy(instruction, module);
  return updated && asEvent ? asEventId(*updated) : updated;
}

// Clang places a store at its `=`, and a load at its `*`, its last member or its array.
std::optional<std::string> addressAccessedBy(CodeIndex instruction, const Module &module) {
  const Excerpt excerpt(module.code[instruction].location, module.sources);
  const size_t here = excerpt.here;
  size_t begin = here;
  size_t end = here;
  if (excerpt.is(here, "=") || (!excerpt.isWord(here) && excerpt.is(here + 1, "="))) {
    begin = excerpt.startOfPlace(here);
    begin -= excerpt.is(begin - 1, "*") ? 1U : 0U;
  } else if (excerpt.is(here, "*")) {
    end = excerpt.endOfPlace(here + 1, true);
    if (excerpt.is(end, "(") || excerpt.is(end, "<") || excerpt.isWord(end) ||
        excerpt.isPair(end, "++") || excerpt.isPair(end, "--"))
      return std::nullopt;
  } else if (excerpt.isWord(here) && excerpt.openingOfCall() == excerpt.size()) {
    begin = excerpt.startOfPlace(here + 1);
    end = excerpt.endOfPlace(here, false);
  }
  const bool isDereference = excerpt.is(begin, "*");
  // A lone name may be a macro, and a name after a type declares a variable.
  if (!isDereference && end - begin < 2)
    return std::nullopt;
  const std::optional<std::string> place = excerpt.expression(begin + (isDereference ? 1 : 0), end);
  return place && !isDereference ? "&" + *place : place;
}

// Clang places a call of a member at the member's name.
std::optional<TensorElement> tensorElementAccessedBy(CodeIndex instruction, const Module &module) {
  const Excerpt excerpt(module.code[instruction].location, module.sources);
  const size_t here = excerpt.here;
  const auto arguments = excerpt.arguments();
  if (arguments.empty() || !excerpt.isOneOf(here, "GetValue SetValue") ||
      !excerpt.is(here - 1, "."))
    return std::nullopt;
  const auto tensor = excerpt.expression(excerpt.startOfPlace(here - 1), here - 1);
  const auto index = excerpt.expression(arguments[0].first, arguments[0].second);
  return tensor && index ? std::optional(TensorElement{*tensor, *index}) : std::nullopt;
}

std::optional<std::string> functionCalledAt(LocationId location, const SourceMap &sources) {
  const Excerpt excerpt(location, sources);
  // After a type, the name is that of a variable.
  if (excerpt.openingOfCall() == excerpt.size() ||
      (excerpt.isWord(excerpt.here - 1) && !excerpt.is(excerpt.here - 1, "else")) ||
      excerpt.is(excerpt.here, "if") || excerpt.is(excerpt.here, "for") ||
      excerpt.is(excerpt.here, "while"))
    return std::nullopt;
  std::string name;
  for (size_t at = excerpt.here; at < excerpt.endOfName(); ++at)
    name += excerpt.tokens[at].text;
  return name;
}

std::optional<std::string> macroUsedAt(LocationId location, const SourceMap &sources) {
  const Excerpt excerpt(location, sources);
  if (!excerpt.isWord(excerpt.here))
    return std::nullopt;
  const llvm::StringRef name = excerpt.tokens[excerpt.here].text;
  const llvm::Regex definition(
      formatText("^[ \t]*#[ \t]*define[ \t]+{}[^A-Za-z0-9_]", llvm::Regex::escape(name)),
      llvm::Regex::Newline);
  const auto defines = [&](const SourceFile &file) { return definition.match(file.text); };
  return llvm::any_of(sources.files, defines) ? std::optional(name.str()) : std::nullopt;
}

} // namespace ptovm::cxx
