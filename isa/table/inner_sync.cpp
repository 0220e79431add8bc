#include "isa/table/inner_sync.h"

#include "isa/support/format.h"
#include "isa/support/words.h"
#include "isa/table/rows_by_opcode.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace ptovm {
namespace {
namespace sync_rows {

using enum Opcode;
using enum Libraries;
using enum Pipe;
using enum PassPart;

// The steps, as rows spell them.
InnerStep work(Pipe pipe = All) { return {.pipe = pipe}; }
InnerStep barrier(Pipe pipe = V) { return {.kind = InnerStep::Kind::Barrier, .pipe = pipe}; }
InnerStep resume(Pipe pipe) { return {.kind = InnerStep::Kind::Resume, .pipe = pipe}; }
InnerStep fence(FenceDomain domain) { return {.kind = InnerStep::Kind::Fence, .domain = domain}; }
InnerStep flag(Pipe from, Pipe to, uint8_t id = 0) {
  return {.kind = InnerStep::Kind::Flag, .pipe = from, .to = to, .id = id};
}
InnerStep pass(Pipe pipe, llvm::StringRef reads, llvm::StringRef writes, PassPart part = Valid) {
  return {
      .kind = InnerStep::Kind::Pass, .pipe = pipe, .part = part, .reads = reads, .writes = writes};
}

const RowsByOpcode<SyncRow> &byOpcode() {
#define ITEMS(...) {__VA_ARGS__}
  static const SyncRow all[] = {
#define SYNC(opcodes, libraries, path, source, ...)                                                \
  {ITEMS opcodes, libraries, LibraryPath::path, source, {__VA_ARGS__}},
#include "isa/table/device_rules.def"
  };
#undef ITEMS
  static const RowsByOpcode<SyncRow> rows(
      all, [](const SyncRow &row) { return llvm::ArrayRef(row.opcodes); });
  return rows;
}

} // namespace sync_rows

constexpr llvm::StringLiteral libraryPathPhrases[] = {
#define PATH(id, phrase) phrase,
#include "isa/table/library_paths.def"
};

/// Those of `names` that some form of the instruction has.
std::string operandsAmong(llvm::StringRef names, Opcode opcode) {
  std::vector<llvm::StringRef> found;
  for (const OperandForm &form : signatureOf(opcode).forms)
    for (const OperandSpec &spec : form.operands)
      if (findWord(names, spec.name) && !llvm::is_contained(found, spec.name))
        found.emplace_back(spec.name);
  return llvm::join(found, ", ");
}

std::string describePass(const InnerStep &pass, Opcode opcode) {
  constexpr llvm::StringLiteral parts[] = {"", " in the first row", " in the last row",
                                           " in the padding"};
  std::vector<std::string> accesses;
  for (const auto &[verb, names] : {std::pair{"reads", pass.reads}, {"writes", pass.writes}})
    if (const std::string operands = operandsAmong(names, opcode); !operands.empty())
      accesses.push_back(formatText("{} {}", verb, operands));
  return formatText("{} {}{}", nameOf(pass.pipe), llvm::join(accesses, " and "),
                    parts[indexOf(pass.part)]);
}

std::string describeInnerStep(const InnerStep &step, Opcode opcode) {
  switch (step.kind) {
  case InnerStep::Kind::Work:
    return step.pipe == Pipe::All ? "the work" : formatText("the work on {}", nameOf(step.pipe));
  case InnerStep::Kind::Pass:
    return describePass(step, opcode);
  case InnerStep::Kind::Barrier:
    return formatText("a barrier on {}", nameOf(step.pipe));
  case InnerStep::Kind::Flag:
    return formatText("flag {} from {} to {}", step.id, nameOf(step.pipe), nameOf(step.to));
  case InnerStep::Kind::Resume:
    return formatText("{} goes on", nameOf(step.pipe));
  case InnerStep::Kind::Fence:
    return "a dsb";
  }
  return {};
}

} // namespace

std::string SyncRow::statement(Opcode opcode) const {
  const bool isFirst = *llvm::find_if(syncRowsOf(opcode), [&](const SyncRow *row) {
    return (indexOf(row->libraries) & indexOf(libraries)) != 0;
  }) == this;
  const llvm::StringRef phrase = libraryPathPhrases[indexOf(path)];
  std::vector<std::string> parts;
  parts.reserve(steps.size());
  for (const InnerStep &step : steps)
    parts.push_back(describeInnerStep(step, opcode));
  return formatText("{}{}{}: {}.", isFirst ? "Inside" : "Otherwise", phrase.empty() ? "" : ", ",
                    phrase, steps.size() == 1 ? "no barrier or flag" : llvm::join(parts, "; "));
}

llvm::ArrayRef<const SyncRow *> syncRowsOf(Opcode opcode) { return sync_rows::byOpcode()[opcode]; }

unsigned innerFlagIdsOf(Opcode opcode, const Profile &profile, Pipe from, Pipe to) {
  unsigned ids = 0;
  for (const SyncRow *row : syncRowsOf(opcode))
    for (const InnerStep &step : row->steps)
      if (step.kind == InnerStep::Kind::Flag && step.pipe == from && step.to == to &&
          profile.follows(row->libraries))
        ids |= 1U << step.id;
  return ids;
}

} // namespace ptovm
