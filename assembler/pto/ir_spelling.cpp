#include "assembler/pto/ir_spelling.h"

#include "assembler/pto/lower/tile_ops.h"
#include "assembler/pto/syntax/error.h"
#include "assembler/pto/syntax/lexer.h"
#include "assembler/pto/syntax/parser.h"
#include "isa/module/sync_steps.h"
#include "isa/support/format.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

namespace ptovm {
namespace {

/// The tile ops are named after their rows, and need no entry.
constexpr std::pair<Opcode, llvm::StringLiteral> irOpNames[] = {
    {Opcode::SetFlag, "pto.set_flag"},      {Opcode::WaitFlag, "pto.wait_flag"},
    {Opcode::SetCrossCore, "pto.sync.set"}, {Opcode::WaitCrossCore, "pto.sync.wait"},
    {Opcode::GetBuf, "pto.get_buf"},        {Opcode::RlsBuf, "pto.rls_buf"},
    {Opcode::PipeBarrier, "pto.barrier"},   {Opcode::SyncAll, "pto.syncall"},
    {Opcode::Dsb, "pto.fence.barrier_all"}, {Opcode::Dcci, "pto.cmo.cacheinvalid"},
    {Opcode::Ldgm, "pto.load_scalar"},      {Opcode::Stgm, "pto.store_scalar"},
    {Opcode::TPut, "pto.comm.tput"},        {Opcode::TGet, "pto.comm.tget"},
    {Opcode::TNotify, "pto.comm.tnotify"},  {Opcode::TWait, "pto.comm.twait"},
    {Opcode::TTest, "pto.comm.ttest"},
};

/// The SSA value that holds a model's id. Lowering renames values and bytecode keeps only an op's
/// first line, so the name must stand there: as the operand of a flag, or as an op's result.
std::optional<std::string> idValueOf(CodeIndex model, const Module &module) {
  const LocationId id = module.code[model].location;
  const SourceLocation &location = module.sources.locations[id];
  const llvm::StringRef line = location.lineText;
  const auto isValue = [](const ir::Token &token) { return token.kind == ir::TokenKind::Value; };
  try {
    const std::vector<ir::Token> tokens = ir::tokenize(line);
    const auto name = llvm::find_if(tokens, [&](const ir::Token &token) {
      return token.text.end() - line.begin() >= location.column;
    });
    if (idOperandOf(module.code[model])) {
      const auto operand = std::find_if(name, tokens.end(), isValue);
      return operand == tokens.end() ? std::nullopt : std::optional(operand->text.str());
    }
    // What an op computes on the way to its result has no name.
    const bool givesResult = module.code[following(model)].location != id;
    if (givesResult && name - tokens.begin() >= 2 && name[-1].is("=") && isValue(name[-2]))
      return name[-2].text.str();
    return std::nullopt;
  } catch (const ir::Error &) {
    return std::nullopt;
  }
}

std::optional<std::string> crossFlagOpFor(const SyncStep &step, const Module &module,
                                          llvm::StringRef id) {
  const bool isSet = step.kind == SyncStep::Kind::SetCross;
  // Without a5's flags, the op holds the scalar unit whichever pipe it names.
  if (!isSet && step.pipe != Pipe::S && !module.profile().has(Feature::IntraBlock))
    return std::nullopt;
  const llvm::StringRef verb = isSet ? "set" : "wait";
  const std::string pipe = nameOf(step.pipe).upper();
  if (step.mode == 4)
    return formatText("pto.{}_intra_block <PIPE_{}>, {}", verb, pipe, id);
  return formatText("pto.sync.{} <PIPE_{}>, {}{}", verb, pipe, id,
                    step.mode == 2 ? "" : formatText(" {ffts_mode = {} : i32}", step.mode));
}

std::optional<std::string> irOpFor(const SyncStep &step, const Module &module) {
  using enum SyncStep::Kind;
  // The address of a `dcci` is one of the lowered program, which the IR cannot name.
  const std::optional<std::string> id = !step.model         ? std::to_string(step.id.value_or(0))
                                        : step.kind == Dcci ? std::nullopt
                                                            : idValueOf(*step.model, module);
  if (!id)
    return std::nullopt;
  const llvm::StringRef dynamic = step.model ? "_dyn" : "";
  const std::string pipe = nameOf(step.pipe).upper();
  switch (step.kind) {
  case SetFlag:
  case WaitFlag:
    return formatText("pto.{}_flag{}[<PIPE_{}>, <PIPE_{}>, {}]",
                      step.kind == SetFlag ? "set" : "wait", dynamic, pipe, nameOf(step.to).upper(),
                      step.model ? *id : formatText("<EVENT_ID{}>", *id));
  case SetCross:
  case WaitCross:
    return crossFlagOpFor(step, module, *id);
  case GetBuf:
  case RlsBuf:
    return formatText("pto.{}_buf{} \"PIPE_{}\", {}, {}", step.kind == GetBuf ? "get" : "rls",
                      dynamic, pipe, *id, step.mode);
  case PipeBarrier:
    return formatText("pto.barrier <PIPE_{}>", pipe);
  case Dsb:
    // The IR's only `dsb`. It drains the pipes first.
    return "pto.fence.barrier_all #pto.fence_scope<gm>";
  case Dcci:
    return "pto.cmo.cacheinvalid all #pto.address_space<gm>";
  case Handover:
    break;
  }
  return std::nullopt;
}

/// Adds where each op begins: at its first result, or else at its name.
void collectOpStarts(llvm::ArrayRef<ir::Op> ops, llvm::DenseSet<const char *> &starts) {
  for (const ir::Op &op : ops) {
    starts.insert((op.results.empty() ? op.name : op.results.front().name).begin());
    for (const ir::Region &region : op.regions)
      for (const ir::Block &block : region)
        collectOpStarts(block.ops, starts);
  }
}

/// An op goes on up to the next op, or to the label or the brace that ends its block. The brace of
/// a loop whose last op has a region is listed too, since nothing can go after that op otherwise.
std::vector<SourceStatement> opsIn(llvm::StringRef text) {
  llvm::DenseSet<const char *> starts;
  collectOpStarts(ir::parse(text, [](llvm::StringRef) {}).ops, starts);
  std::vector<SourceStatement> ops;
  bool isInOp = false;
  int depth = 0;
  std::vector<std::optional<size_t>> openLoops; // For each open brace.
  bool isInLoopHead = false;
  bool followsRegion = false;
  for (const ir::Token &token : ir::tokenize(text)) {
    if (starts.contains(token.text.ltrim('"').begin())) {
      ops.push_back({token.text});
      isInOp = true;
      depth = 0;
      isInLoopHead = followsRegion = false;
    }
    isInLoopHead |= token.is("scf.for");
    if (token.is("{")) {
      openLoops.push_back(std::exchange(isInLoopHead, false) ? std::optional(ops.size() - 1)
                                                             : std::nullopt);
    } else if (token.is("}") && !openLoops.empty()) {
      if (openLoops.back() && followsRegion) {
        ops[*openLoops.back()].loopEnd = ops.size();
        ops.push_back({.text = token.text, .role = SourceStatement::Role::BlockEnd});
      }
      openLoops.pop_back();
      followsRegion = depth <= 0;
    }
    depth += token.is("{") ? 1 : token.is("}") ? -1 : 0;
    isInOp &= depth > 0 || (depth == 0 && token.kind != ir::TokenKind::Block);
    if (isInOp) {
      llvm::StringRef &op = ops.back().text;
      op = {op.begin(), static_cast<size_t>(token.text.end() - op.begin())};
    }
  }
  return ops;
}

class PtoIrSpelling final : public Spelling {
public:
  std::optional<std::string> statementFor(const SyncStep &step,
                                          const Module &module) const override {
    return irOpFor(step, module);
  }

  std::optional<std::string> nameOf(Opcode opcode, const Module & /*module*/) const override {
    for (const auto &[named, name] : irOpNames)
      if (named == opcode)
        return name.str();
    const std::string name = formatText("pto.{}", infoOf(opcode).mnemonic);
    return ir::findTileOpcode(name) == opcode ? std::optional(name) : std::nullopt;
  }

  bool hasModifiers() const override { return false; }

  std::vector<SourceStatement> statementsIn(llvm::StringRef text) const override {
    try {
      return opsIn(text);
    } catch (const ir::Error &) {
      return {};
    }
  }
};

} // namespace

const Spelling &ptoIrSpelling() {
  static const PtoIrSpelling spelling;
  return spelling;
}

} // namespace ptovm
