#include "assembler/pto/lower/pipe_survey.h"

#include "assembler/pto/lower/roles.h"
#include "assembler/pto/syntax/error.h"

#include <map>

namespace ptovm::ir {
namespace {

bool isPipeUse(const Op &op) {
  const llvm::StringRef action = op.shortName().split('_').first;
  return op.name.starts_with("pto.set_quant_") ||
         (op.name.starts_with("pto.") && findWord("tpush tpop talloc tfree", action));
}

/// Goes through one function in order, so that a name stands for its latest definition.
class PipeFinder {
public:
  PipeFinder(const Outline &outline, const Function &function, PipeSurvey &survey)
      : outline_(outline), function_(function), survey_(survey) {}

  void visitRegionsOf(const Op &owner, std::optional<CoreKind> core) {
    if (owner.name.starts_with("pto.section."))
      core = owner.name == "pto.section.cube" ? CoreKind::Cube : CoreKind::Vector;
    for (const Region &region : owner.regions)
      for (const Block &block : region) {
        for (const Definition &argument : block.arguments)
          values_[argument.name] = {argument.type};
        for (const Op &op : block.ops)
          visit(op, block, core);
      }
  }

private:
  struct Known {
    const Type *type = nullptr;
    const ReservedBuffer *buffer = nullptr;
    std::optional<size_t> end;
  };

  const Type *typeOf(const Use &use) const {
    return use.type ? use.type : values_.lookup(use.name).type;
  }

  void visit(const Op &op, const Block &block, std::optional<CoreKind> core) {
    Known result;
    try {
      result = note(op, block, core);
    } catch (const Error &) {
      // Lowering reports it, along with the errors of the other functions.
      survey_.isWhole = false;
    }
    visitRegionsOf(op, core);
    for (const Definition &definition : op.results)
      values_[definition.name] = result;
  }

  Known note(const Op &op, const Block &block, std::optional<CoreKind> core) {
    Known result;
    if (op.results.size() == 1 && !(op.types.empty() && op.resultTypes.empty()))
      result.type = &op.resultType();
    if (op.name == "pto.reserve_buffer" || op.name == "pto.import_reserved_buffer")
      result.buffer =
          outline_.findBuffer(op.find("peer_func") ? op.get("peer_func").word() : function_.name,
                              op.get("name").word());
    else if (isSetupById(op) || op.name.starts_with("pto.initialize_l2"))
      result.end = addEnd(op, core);
    else if (isPipeUse(op))
      addUse({&op, &block, core, result.type, op.integerOr("split", 0)});
    return result;
  }

  size_t addEnd(const Op &op, std::optional<CoreKind> core) {
    PipeEnd end{&function_,
                &op,
                core,
                op.integerOr("id", 0),
                op.get("dir_mask").integer(),
                op.get("slot_size").integer(),
                slotsOf(op),
                storageOf(op)};
    if (end.storage.ring)
      end.ringType = typeOf(*end.storage.ring);
    for (const size_t direction : {0U, 1U})
      if (const std::optional<Use> &local = end.storage.local[direction];
          local && (end.directions >> direction & 1) != 0)
        end.buffers[direction] = values_.lookup(local->name).buffer;
    if (isSetupById(op) || op.find("__pto.frontend_id"))
      byId_[op.integerOr("id", op.integerOr("__pto.frontend_id", 0))] = survey_.ends.size();
    survey_.ends.push_back(std::move(end));
    return survey_.ends.size() - 1;
  }

  void addUse(PipeUse use) {
    std::optional<size_t> end;
    bool hasHandle = false;
    for (const Use &operand : use.op->operands) {
      const Type *type = typeOf(operand);
      if (type && (type->kind == Type::Kind::Tile || type->kind == Type::Kind::View))
        use.entry = type;
      hasHandle |= type && type->kind == Type::Kind::Opaque;
      if (!end)
        end = values_.lookup(operand.name).end;
    }
    if (const auto named = byId_.find(use.op->integerOr("id", 0));
        !end && !hasHandle && named != byId_.end())
      end = named->second;
    if (end)
      survey_.ends[*end].uses.push_back(use);
    else
      survey_.strays.push_back(use.op);
  }

  const Outline &outline_;
  const Function &function_;
  PipeSurvey &survey_;
  llvm::StringMap<Known> values_;
  std::map<int64_t, size_t> byId_;
};

bool takesBlockIndex(const Function &function) {
  return llvm::any_of(function.op->body().arguments, [](const Definition &argument) {
    return argument.name.ltrim('%') == blockIndexParameter;
  });
}

/// PyPTO lays the rings of a file end to end.
int64_t bytesOfAllRings(llvm::ArrayRef<PipeEnd> ends) {
  constexpr int64_t most = INT32_MAX;
  std::map<std::pair<int64_t, int64_t>, int64_t> rings;
  for (const PipeEnd &end : ends) {
    if (!end.storage.ring)
      continue;
    const int64_t bytes =
        std::clamp<int64_t>(end.slotBytes, 0, most) * std::clamp<int64_t>(end.slots, 0, most);
    int64_t &known = rings[{end.id, end.directions}];
    known = std::max(known, std::min(bytes, most) * (end.directions == bothDirections ? 2 : 1));
  }
  int64_t total = 0;
  for (const auto &ring : rings)
    total += ring.second;
  return total;
}

} // namespace

FifoStorage storageOf(const Op &setup) {
  FifoStorage storage;
  if (isSetupById(setup)) {
    for (const Use &use : setup.operands)
      (use.clause == "c2v_consumer_buf"   ? storage.local[0]
       : use.clause == "v2c_consumer_buf" ? storage.local[1]
                                          : storage.ring) = use;
    return storage;
  }
  size_t next = 0;
  if (setup.name == "pto.initialize_l2g2l_pipe")
    storage.ring = setup.operand(next++);
  for (size_t direction = 0; direction < 2 && next < setup.operands.size(); ++direction)
    if ((setup.get("dir_mask").integer() >> direction & 1) != 0)
      storage.local[direction] = setup.operands[next++];
  return storage;
}

int64_t slotsOf(const Op &setup) {
  return setup.integerOr("slot_num", setup.get("dir_mask").integer() == bothDirections ? 4 : 8);
}

bool PipeEnd::isPeerOf(const PipeEnd &other) const {
  if (this == &other)
    return false;
  if (!storage.hasLocalSlots() && !other.storage.hasLocalSlots())
    return isSetupById(*setup) && isSetupById(*other.setup) && directions == other.directions &&
           id == other.id;
  return (buffers[0] && buffers[0] == other.buffers[0]) ||
         (buffers[1] && buffers[1] == other.buffers[1]);
}

PipeSurvey::PipeSurvey(const Outline &outline) {
  for (const Function &function : outline.functions())
    PipeFinder(outline, function, *this).visitRegionsOf(*function.op, function.kind());
  if (llvm::any_of(outline.functions(), takesBlockIndex))
    ringBytesOfBlock = bytesOfAllRings(ends);
}

} // namespace ptovm::ir
