#include "assembler/builder/module_builder.h"

#include "assembler/builder/finishing.h"
#include "assembler/builder/forms.h"
#include "assembler/builder/literals.h"
#include "assembler/builder/placement.h"
#include "isa/module/event_pipes.h"
#include "isa/module/operands.h"
#include "isa/support/format.h"
#include "isa/support/text.h"

#include <algorithm>
#include <map>
#include <utility>

namespace ptovm {

ModuleBuilder::ModuleBuilder(const AssemblyOptions &options) : ModuleBuilder(options, Module()) {}

ModuleBuilder::ModuleBuilder(const AssemblyOptions &options, Module module)
    : options_(options), module_(std::move(module)), symbols_(module_) {
  setProduct(module_.product());
  setRanks(module_.ranks);
  module_.blocks = options_.blocks.value_or(module_.blocks);
}

void ModuleBuilder::setProduct(Product product) {
  module_.setProduct(product.overriddenBy(options_.product));
}
void ModuleBuilder::setRanks(uint32_t ranks) { module_.ranks = options_.ranks.value_or(ranks); }
void ModuleBuilder::setBlocks(uint32_t blocks) {
  module_.blocks = options_.blocks.value_or(blocks);
  module_.statesBlocks = true;
}

FileId ModuleBuilder::addFile(std::string path, std::string text, Language language) {
  return module_.sources.files.add(
      {validText(std::move(path)), validText(std::move(text)), language});
}

LocationId ModuleBuilder::addLocation(SourceLocation location) {
  if (location.lineText.size() > longestKeptLine)
    location.lineText = location.lineText.substr(0, longestKeptLine - 8) + " ...";
  location.lineText = validText(std::move(location.lineText));
  location.origin = validText(std::move(location.origin));
  return module_.sources.locations.add(std::move(location));
}

void ModuleBuilder::report(Diagnostic diagnostic) {
  if (!hasTooManyErrors())
    diagnostics_.push_back(std::move(diagnostic));
}

void ModuleBuilder::error(LocationId location, std::string message, std::string help) {
  report(Diagnostic(Code::Assembly, std::move(message)).at(location).withHelp(std::move(help)));
}

bool ModuleBuilder::hasTooManyErrors() const { return diagnostics_.size() >= maxReportedErrors; }

template <typename Id, typename Declaration>
Id ModuleBuilder::declare(IdVector<Id, Declaration> &table, Declaration declaration) {
  declaration.name = symbols_.addLocal(declaration.name, table.nextId());
  return table.add(std::move(declaration));
}

RegisterId ModuleBuilder::addRegister(llvm::StringRef name) {
  return module_.registers.add(symbols_.addLocal(name, module_.registers.nextId()));
}

GlobalId ModuleBuilder::addGlobal(Global global) {
  symbols_.globals.try_emplace(global.name, module_.globals.nextId());
  return module_.globals.add(std::move(global));
}

TileId ModuleBuilder::addTile(TileDecl tile) { return declare(module_.tiles, std::move(tile)); }

TileId ModuleBuilder::addPlacedTile(TileDecl tile) {
  tile.address.reset();
  return tilesToPlace_.emplace_back(addTile(std::move(tile)));
}

ViewId ModuleBuilder::addView(ViewDecl view) { return declare(module_.views, std::move(view)); }
FifoId ModuleBuilder::addFifo(FifoDecl fifo) { return declare(module_.fifos, std::move(fifo)); }
EventId ModuleBuilder::addEvent(EventDecl event) {
  return declare(module_.events, std::move(event));
}

PrivateId ModuleBuilder::addPrivate(PrivateDecl object) {
  object.name = symbols_.addPrivate(validText(std::move(object.name)), module_.privates.nextId());
  return module_.privates.add(std::move(object));
}

void ModuleBuilder::addVariable(std::string name, ElementType type, bool isPointer,
                                std::variant<Value, PrivateId> home, LabelId begin, LabelId end) {
  variables_.push_back({validText(std::move(name)), type, isPointer, home,
                        static_cast<CodeIndex>(begin), static_cast<CodeIndex>(end)});
}

void ModuleBuilder::addExpectation(Expectation expectation) {
  module_.expectations.push_back(std::move(expectation));
}

void ModuleBuilder::beginSection(KernelId kernel, Section section) {
  openBodies_.push_back(bodies_.size());
  bodies_.push_back({.kernel = kernel, .section = section});
}

void ModuleBuilder::beginFunction(std::string name, LabelId entry) {
  openBodies_.push_back(bodies_.size());
  bodies_.push_back({.name = std::move(name)});
  bind(entry);
}

void ModuleBuilder::endBody(LocationId location) {
  const Body &body = bodies_[openBodies_.back()];
  const Opcode last = body.kernel ? Opcode::Halt : Opcode::Ret;
  if (body.code.empty() || body.code.back().opcode != last || body.endsInLabel)
    emit(last, {}, location);
  openBodies_.pop_back();
}

LabelId ModuleBuilder::newLabel() { return labels_.add({}); }

void ModuleBuilder::bind(LabelId label, llvm::StringRef name) {
  Body &body = bodies_[openBodies_.back()];
  const auto offset = static_cast<uint32_t>(body.code.size());
  labels_[label] = {openBodies_.back(), offset};
  body.endsInLabel = true;
  if (!name.empty())
    body.labels.push_back({name.str(), CodeIndex{offset}});
}

void ModuleBuilder::equate(LabelId label, LabelId other) { labels_[label].sameAs = other; }

void ModuleBuilder::emit(Opcode opcode, std::vector<Operand> operands, LocationId location,
                         std::vector<AttributeValue> attributes) {
  const Signature &signature = signatureOf(opcode);
  const llvm::StringRef mnemonic = infoOf(opcode).mnemonic;
  auto fits = [&](size_t index, const OperandSpec &spec) {
    return fitsSpec(operands[index], spec);
  };
  // The text of an instruction does not show trailing gaps, so they must not choose the form.
  size_t given = operands.size();
  while (given > 0 && std::holds_alternative<Absent>(operands[given - 1]))
    --given;
  std::optional<FormMatch> match;
  for (; !match && given <= std::min(operands.size(), maxOperands); ++given)
    match = matchForm(signature, given, fits);
  if (!match)
    return error(location, formatText("the operands fit no form of {}", mnemonic),
                 "the form is " + describeForms(opcode));
  for (const AttributeValue &entry : attributes)
    if (!signature.accepts(entry.attribute))
      return error(location, formatText("{} takes no {}", mnemonic, infoOf(entry.attribute).key));

  Instruction instruction{opcode, match->form, {}, {}, location};
  const std::vector<OperandSpec> &specs = instruction.operandForm().operands;
  const size_t fixed = specs.size() - (!specs.empty() && specs.back().repeated ? 1 : 0);
  const auto &positions = match->positions;
  instruction.operands.resize(std::max(fixed, positions.empty() ? 0 : positions.back() + 1));
  for (size_t index = 0; index < positions.size(); ++index)
    instruction.operands[positions[index]] = std::move(operands[index]);
  for (AttributeValue &entry : attributes)
    instruction.add(std::move(entry));
  Body &body = bodies_[openBodies_.back()];
  body.code.push_back(std::move(instruction));
  body.endsInLabel = false;
}

/// Every module has a kernel, and every kernel a section, so that there is always a core.
void ModuleBuilder::addMissingSections() {
  if (module_.sources.locations.empty())
    addLocation({.file = module_.sources.files.empty() ? addFile("", "") : FileId{}, .line = 1});
  if (module_.kernels.empty())
    addKernel({.name = "main"});
  IdVector<KernelId, uint8_t> hasCode(module_.kernels.size());
  for (const Body &body : bodies_)
    if (body.kernel)
      hasCode[*body.kernel] = 1;
  for (KernelId id : IdRange(module_.kernels.nextId())) {
    if (hasCode[id] != 0 || !kernel(id).sections.empty())
      continue;
    beginSection(id, {});
    endBody(kernel(id).location);
  }
}

/// Kernel by kernel, then the functions: the order in which the disassembler prints them.
void ModuleBuilder::layOutCode() {
  std::multimap<KernelId, Body *> order;
  size_t size = module_.code.size();
  for (Body &body : bodies_) {
    order.emplace(body.kernel.value_or(module_.kernels.nextId()), &body);
    size += body.code.size();
  }
  module_.code.reserve(size);
  for (const auto &entry : order)
    appendBody(*entry.second);
}

void ModuleBuilder::appendBody(Body &body) {
  body.begin = module_.code.nextId();
  std::ranges::move(std::exchange(body.code, {}), std::back_inserter(module_.code));
  for (Label &label : body.labels)
    module_.labels.push_back({std::move(label.name),
                              static_cast<CodeIndex>(indexOf(body.begin) + indexOf(label.target))});
  body.section.begin = body.begin;
  body.section.end = module_.code.nextId();
  if (body.kernel)
    kernel(*body.kernel).sections.push_back(body.section);
  else
    module_.functions.push_back({body.name, body.begin, body.section.end});
}

void ModuleBuilder::resolveLabels(CodeIndex first) {
  for (CodeIndex index : IdRange(first, module_.code.nextId())) {
    for (Operand &operand : module_.code[index].operands) {
      auto *target = std::get_if<CodeIndex>(&operand);
      if (!target)
        continue;
      const std::optional<CodeIndex> place = placeOf(static_cast<LabelId>(*target));
      if (!place && !hasErrors())
        error(module_.code[index].location, "the target is never defined");
      *target = place.value_or(index);
    }
  }
}

std::optional<CodeIndex> ModuleBuilder::placeOf(LabelId label) const {
  const LabelState *state = &labels_[label];
  while (state->sameAs)
    state = &labels_[*state->sameAs];
  if (!state->offset)
    return std::nullopt;
  const size_t base = state->body ? indexOf(bodies_[*state->body].begin) : 0;
  return static_cast<CodeIndex>(base + *state->offset);
}

void ModuleBuilder::resolveVariables() {
  const CodeIndex last = module_.code.nextId();
  for (Variable &variable : variables_) {
    variable.begin = placeOf(static_cast<LabelId>(variable.begin)).value_or(last);
    variable.end =
        std::min(last, placeOf(static_cast<LabelId>(variable.end)).value_or(CodeIndex{}));
    if (variable.begin < variable.end)
      module_.variables.push_back(std::move(variable));
  }
}

LabelId ModuleBuilder::labelAt(CodeIndex index) {
  return labels_.add({.offset = static_cast<uint32_t>(index)});
}

Assembly ModuleBuilder::finish() && {
  const CodeIndex first = module_.code.nextId();
  while (!openBodies_.empty())
    endBody({});
  addMissingSections();
  layOutCode();
  resolveLabels(first);
  resolveVariables();
  if (module_.launches.empty())
    for (KernelId id : IdRange(module_.kernels.nextId()))
      if (!kernel(id).isEntry)
        addLaunch(id);
  placeTiles(module_, tilesToPlace_, diagnostics_);
  reportUnwrittenRegisters(module_, first, assumedWritten_, diagnostics_);
  llvm::append_range(diagnostics_, findForeignEvents(module_, first));
  Assembly assembly{std::move(module_), std::move(diagnostics_)};
  admit(assembly, options_);
  if (assembly.ok())
    llvm::append_range(assembly.diagnostics, findUnfitOperands(assembly.module, first));
  return assembly;
}

} // namespace ptovm
