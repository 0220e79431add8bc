#include "assembler/link/entry.h"

#include "assembler/link/entry_arguments.h"
#include "assembler/link/entry_choice.h"
#include "isa/diag/refusal.h"
#include "isa/verify/verifier.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>

namespace ptovm {
namespace {

/// Builds a module's code anew from the sections and functions that stay.
class CodeRelocator {
public:
  explicit CodeRelocator(Module &module)
      : module_(module), old_(std::exchange(module.code, {})), moved_(old_.size()) {}

  /// `serialise` drains the pipes after each instruction that may queue work.
  void keep(CodeIndex &begin, CodeIndex &end, llvm::ArrayRef<Instruction> prologue = {},
            bool serialise = false) {
    const CodeIndex first = module_.code.nextId();
    llvm::append_range(module_.code, prologue);
    for (const CodeIndex index : IdRange(begin, end)) {
      const Instruction &instruction = old_[index];
      moved_[index] = module_.code.add(instruction);
      if (serialise && infoOf(instruction.opcode).instructionClass != InstructionClass::Register &&
          !instruction.has(Trait::Terminator))
        module_.code.add({Opcode::PipeBarrier, 0, {Pipe::All}, {}, instruction.location});
    }
    begin = first;
    end = module_.code.nextId();
  }

  void finish() {
    for (Instruction &instruction : module_.code)
      for (Operand &operand : instruction.operands)
        if (auto *target = std::get_if<CodeIndex>(&operand))
          *target = moved_[*target].value_or(CodeIndex{});
    std::erase_if(module_.labels, [&](const Label &label) { return !moved_[label.target]; });
    for (Label &label : module_.labels)
      label.target = moved_[label.target].value_or(CodeIndex{});
    for (Variable &variable : module_.variables) {
      const std::optional<CodeIndex> last = moved_[preceding(variable.end)];
      variable.begin = moved_[variable.begin].value_or(module_.code.nextId());
      variable.end = last ? following(*last) : CodeIndex{};
    }
    std::erase_if(module_.variables,
                  [](const Variable &variable) { return variable.begin >= variable.end; });
  }

private:
  Module &module_;
  IdVector<CodeIndex, Instruction> old_;
  IdVector<CodeIndex, std::optional<CodeIndex>> moved_;
};

/// Keeps the declarations that `idIn` finds in the code, under their new ids.
template <typename Id, typename Declaration>
void keepUsed(Module &module, IdVector<Id, Declaration> &table, Id *(*idIn)(Operand &)) {
  IdVector<Id, Declaration> old = std::exchange(table, {});
  IdVector<Id, std::optional<Id>> renumbered(old.size());
  for (Instruction &instruction : module.code)
    for (Operand &operand : instruction.operands)
      if (Id *id = idIn(operand)) {
        std::optional<Id> &kept = renumbered[*id];
        if (!kept)
          kept = table.add(std::move(old[*id]));
        *id = *kept;
      }
}

/// The other functions' tiles and views go, and with them the need to call this one's `%a.3`.
void dropUnusedDeclarations(Module &module) {
  keepUsed<TileId>(module, module.tiles, [](Operand &operand) {
    auto *tile = std::get_if<TileRef>(&operand);
    return tile ? &tile->tile : nullptr;
  });
  keepUsed<ViewId>(module, module.views, [](Operand &operand) {
    auto *tensor = std::get_if<TensorRef>(&operand);
    return tensor ? std::get_if<ViewId>(&tensor->base) : nullptr;
  });
  keepUsed<FifoId>(module, module.fifos,
                   [](Operand &operand) { return std::get_if<FifoId>(&operand); });

  std::vector<std::string *> names;
  for (TileDecl &tile : module.tiles)
    names.push_back(&tile.name);
  for (ViewDecl &view : module.views)
    names.push_back(&view.name);
  llvm::StringSet<> taken;
  taken.insert(module.registers.begin(), module.registers.end());
  for (const EventDecl &event : module.events)
    taken.insert(event.name);
  for (const FifoDecl &fifo : module.fifos)
    taken.insert(fifo.name);
  for (const std::string *name : names)
    taken.insert(*name);
  for (std::string *name : names)
    if (const auto [stem, number] = llvm::StringRef(*name).rsplit('.');
        !number.empty() && llvm::all_of(number, llvm::isDigit) && taken.insert(stem).second)
      name->resize(stem.size());
}

/// One kernel with the sections of all of `parts`.
Kernel joinEntries(const std::vector<Kernel> &parts, const EntryPrologues &prologues,
                   CodeRelocator &code) {
  Kernel joined{.exit = parts[0].exit, .sync = parts[0].sync, .location = parts[0].location};
  joined.subs = parts[0].subs;
  if (parts.front().sync != parts.back().sync)
    joined.sync = SyncMode::Manual;
  for (size_t index = 0; index < parts.size(); ++index) {
    const Kernel &part = parts[index];
    joined.name += (index == 0 ? "" : ",") + part.name;
    llvm::append_range(joined.parameters, part.parameters);
    for (Section section : part.sections) {
      code.keep(section.begin, section.end, prologues[index], part.sync != joined.sync);
      joined.sections.push_back(section);
    }
  }
  return joined;
}

/// The module was sound before, so the request is to blame.
void requireVerified(const Module &module) {
  Diagnostics errors = verify(module);
  if (errors.empty())
    return;
  for (Diagnostic &error : errors)
    error.code = Code::Input;
  throw Refusal(std::move(errors), module.sources);
}

void launchEntries(Module &module, const std::vector<Kernel> &parts,
                   const EntryPrologues &prologues) {
  CodeRelocator code(module);
  const IdVector<KernelId, Kernel> old = std::exchange(module.kernels, {});
  const KernelId bound = module.kernels.add(joinEntries(parts, prologues, code));
  IdVector<KernelId, KernelId> renumbered(old.size(), bound);
  for (const KernelId id : IdRange(old.nextId())) {
    if (old[id].isEntry)
      continue;
    renumbered[id] = module.kernels.add(old[id]);
    for (Section &section : module.kernels.back().sections)
      code.keep(section.begin, section.end);
  }
  for (Function &function : module.functions)
    code.keep(function.begin, function.end);
  code.finish();

  for (KernelId &launch : module.launches)
    launch = renumbered[launch];
  if (!llvm::is_contained(module.launches, bound))
    module.launches.push_back(bound);
  if (old.size() > parts.size())
    dropUnusedDeclarations(module);
  requireVerified(module);
}

} // namespace

std::vector<Kernel> bindEntry(Module &module, const EntryRequest &request) {
  std::vector<Kernel> parts = chooseEntries(module, request);
  if (!parts.empty())
    launchEntries(module, parts, bindArguments(module, parts, request));
  return parts;
}

void bindOnlyEntry(Module &module, const std::vector<Instruction> &prologue) {
  launchEntries(module, {module.kernels.back()}, {prologue});
}

} // namespace ptovm
