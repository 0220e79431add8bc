#include "assembler/pto/lower/regions.h"

#include "assembler/pto/lower/handlers.h"
#include "isa/support/format.h"
#include "isa/table/device_rules.h"

#include <llvm/Support/SaveAndRestore.h>

namespace ptovm::ir {
namespace {

bool holdsOp(const Op &op, bool (*matches)(const Op &)) {
  for (const Region &region : op.regions)
    for (const Block &block : region)
      for (const Op &inner : block.ops)
        if (matches(inner) || holdsOp(inner, matches))
          return true;
  return false;
}

bool isVectorCode(const Lowering &lowering, const Op &owner) {
  return owner.name == "pto.section.vector" ||
         (owner.name == "func.func" && lowering.frames.back().function->kind() == CoreKind::Vector);
}

/// On a5 only vector core 0 takes part in an unsplit pipe, so the vendor's assembler keeps the
/// other out of a function or a section that uses one, unless that tells the two apart itself.
bool isForFirstVectorCore(const Lowering &lowering, const Op &owner) {
  return isVectorCode(lowering, owner) && lowering.profile.isA5() &&
         holdsOp(owner, [](const Op &op) { return op.integerOr("split", 1) == 0; }) &&
         !holdsOp(owner, [](const Op &op) { return op.name.starts_with("pto.get_subblock_"); });
}

class RegionLowering {
public:
  RegionLowering(Lowering &lowering, const Op &owner, const Region &region, const RegionExit &exit)
      : lowering_(lowering), builder_(lowering.builder), owner_(owner), region_(region),
        exit_(exit), end_(builder_.newLabel()) {
    for (const Block &block : llvm::drop_begin(region))
      if (!targets_.try_emplace(block.name, Target{builder_.newLabel(), Merge(block.arguments)})
               .second)
        throw Error(block.name, formatText("block {} is defined twice", block.name));
  }

  void run(const Bindings &arguments) {
    // The vendor's assembler resets the mask here, whatever earlier code has left in it.
    if (isVectorCode(lowering_, owner_) &&
        infoOf(DeviceRule::MaskAssumed).holdsOn(lowering_.profile)) {
      lowering_.emit(Opcode::SetMaskNorm, {});
      lowering_.emit(Opcode::SetVectorMask, {integerValue(-1), integerValue(-1)});
    }
    const bool isGuarded = isForFirstVectorCore(lowering_, owner_);
    if (isGuarded)
      lowering_.emit(Opcode::Bne, {Value::ofRegister(registerOf(SpecialRegister::Sub)),
                                   integerValue(0), ModuleBuilder::target(end_)});
    lowerBlock(region_.front(), arguments);
    for (const Block &block : llvm::drop_begin(region_)) {
      const Target &target = targets_.find(block.name)->second;
      builder_.bind(target.label);
      lowerBlock(block, target.arguments.values());
    }
    if (region_.size() > 1 || isGuarded)
      builder_.bind(end_);
  }

private:
  struct Target {
    LabelId label;
    Merge arguments;
  };

  void lowerBlock(const Block &block, const Bindings &arguments) {
    if (arguments.size() != block.arguments.size())
      throw Error(block.name.empty() ? owner_.name : block.name,
                  formatText("this block takes {} values, but is given {} before it starts",
                             block.arguments.size(), arguments.size()));
    for (size_t index = 0; index < arguments.size(); ++index)
      lowering_.define(block.arguments[index].name, {arguments[index]});
    const bool isTerminated =
        !block.ops.empty() && findWord(terminatorNames, block.ops.back().name);
    for (const Op &op : llvm::ArrayRef(block.ops).drop_back(isTerminated ? 1 : 0))
      lowerOp(lowering_, op);
    lowering_.moveTo(isTerminated ? block.ops.back() : owner_);
    if (isTerminated)
      terminate(block.ops.back());
    else
      leave({});
  }

  void terminate(const Op &op) {
    const bool isFunction = owner_.name == "func.func";
    if (op.name.starts_with("cf.")) {
      branch(op);
    } else if (op.name.ends_with("return") != isFunction ||
               (op.name == "scf.condition") != exit_.whenFalse.has_value()) {
      lowering_.fail(formatText("{} cannot end this region of {}", op.name, owner_.name));
    } else if (exit_.whenFalse) {
      const Value condition = lowering_.integer(op.operand(0));
      const Bindings values = lowering_.lookUp(llvm::ArrayRef(op.operands).drop_front());
      exit_.results->assign(lowering_, values);
      lowering_.emit(Opcode::Beq,
                     {condition, integerValue(0), ModuleBuilder::target(*exit_.whenFalse)});
      jumpToEnd();
    } else {
      leave(lowering_.lookUp(op.operands));
    }
  }

  void leave(const Bindings &values) {
    if (exit_.whenFalse)
      lowering_.fail("the first region of scf.while must end in scf.condition");
    if (exit_.results)
      exit_.results->assign(lowering_, values);
    jumpToEnd();
  }

  void jumpToEnd() {
    if (region_.size() > 1)
      lowering_.emit(Opcode::Jmp, {ModuleBuilder::target(end_)});
  }

  void branch(const Op &op) {
    const bool isConditional = op.name == "cf.cond_br";
    if (op.successors.size() != (isConditional ? 2U : 1U))
      lowering_.fail(formatText("{} names the wrong number of blocks", op.name));
    if (isConditional) {
      const LabelId otherwise = builder_.newLabel();
      lowering_.emit(Opcode::Beq, {lowering_.integer(op.operand(0)), integerValue(0),
                                   ModuleBuilder::target(otherwise)});
      goTo(op.successors.front());
      builder_.bind(otherwise);
    }
    goTo(op.successors.back());
  }

  void goTo(const Successor &successor) {
    const auto target = targets_.find(successor.block);
    if (target == targets_.end())
      throw Error(successor.block, formatText("no block {} to branch to", successor.block));
    target->second.arguments.assign(lowering_, lowering_.lookUp(successor.arguments));
    lowering_.emit(Opcode::Jmp, {ModuleBuilder::target(target->second.label)});
  }

  Lowering &lowering_;
  ModuleBuilder &builder_;
  const Op &owner_;
  const Region &region_;
  const RegionExit &exit_;
  LabelId end_;
  llvm::StringMap<Target> targets_;
};

} // namespace

Binding placeFor(Lowering &lowering, const Binding &model, llvm::StringRef name) {
  const Module &module = lowering.builder.module();
  if (std::holds_alternative<Value>(model.content))
    return {model.type, Value::ofRegister(lowering.newRegister(name))};
  if (const auto *tile = std::get_if<TileId>(&model.content))
    return {model.type, lowering.builder.addTile({.name = name.str(),
                                                  .type = module.tiles[*tile].type,
                                                  .valid = module.tiles[*tile].valid,
                                                  .location = lowering.location()})};
  if (const auto *view = std::get_if<View>(&model.content)) {
    ViewDecl declaration = module.views[view->id];
    declaration.name = name.str();
    return {model.type, View{lowering.builder.addView(std::move(declaration)), view->pairAxis}};
  }
  return model;
}

void moveInto(Lowering &lowering, const Binding &target, const Binding &source) {
  if (target.content == source.content)
    return;
  if (target.content.index() != source.content.index())
    lowering.fail(formatText("one path gives {} here, and another gives {}", describe(*target.type),
                             describe(*source.type)));
  if (const auto *value = std::get_if<Value>(&target.content)) {
    lowering.emit(Opcode::Mov, {*value, std::get<Value>(source.content)});
  } else if (const auto *tile = std::get_if<TileId>(&target.content)) {
    const TileId other = std::get<TileId>(source.content);
    if (lowering.typeOf(*tile) != lowering.typeOf(other))
      lowering.fail("the tiles that meet here differ in type, or are windows on parents of "
                    "different shapes");
    lowering.emit(Opcode::TAlias, {TileRef{*tile}, TileRef{other}});
  } else if (const auto *view = std::get_if<View>(&target.content)) {
    lowering.emit(Opcode::View,
                  {TensorRef{view->id}, TensorRef{std::get<View>(source.content).id}});
  } else {
    lowering.fail(formatText("{} cannot be chosen at run time", describe(*target.type)));
  }
}

Merge::Merge(llvm::ArrayRef<Definition> names) {
  for (const Definition &definition : names)
    names_.insert(names_.end(), definition.count, definition.name.drop_front());
}

void Merge::assign(Lowering &lowering, Bindings values) {
  if (!hasTargets_)
    for (size_t index = 0; index < values.size(); ++index)
      targets_.push_back(
          placeFor(lowering, values[index], index < names_.size() ? names_[index] : "unused"));
  hasTargets_ = true;
  const size_t expected = names_.empty() ? targets_.size() : names_.size();
  if (values.size() != expected)
    lowering.fail(
        formatText("this gives {} values where {} are expected", values.size(), expected));

  for (size_t index = 0; index < values.size(); ++index) {
    Binding &value = values[index];
    const auto isOverwritten = [&](const Binding &target) {
      return target.content == value.content;
    };
    if (llvm::any_of(llvm::ArrayRef(targets_).take_front(index), isOverwritten)) {
      const Binding saved = placeFor(lowering, value, "saved");
      moveInto(lowering, saved, value);
      value = saved;
    }
  }
  for (size_t index = 0; index < values.size(); ++index)
    moveInto(lowering, targets_[index], values[index]);
}

void lowerRegion(Lowering &lowering, const Op &owner, size_t region, const Bindings &arguments,
                 const RegionExit &exit) {
  owner.body(region);
  if (lowering.regionDepth >= maxNesting)
    lowering.fail(formatText("regions and calls nest more than {} deep", maxNesting));
  const Region &blocks = owner.regions[region];
  const llvm::SaveAndRestore nested(lowering.regionDepth, lowering.regionDepth + 1);
  const llvm::SaveAndRestore mayLoop(lowering.loopDepth,
                                     lowering.loopDepth + (blocks.size() > 1 ? 1U : 0U));
  lowering.frames.back().scopes.emplace_back();
  RegionLowering(lowering, owner, blocks, exit).run(arguments);
  lowering.frames.back().scopes.pop_back();
}

void lowerBody(Lowering &lowering, const Function &function, const Bindings &arguments,
               Merge *results) {
  lowering.frames.push_back({&function});
  lowerRegion(lowering, *function.op, 0, arguments, {results});
  lowering.frames.pop_back();
}

} // namespace ptovm::ir
