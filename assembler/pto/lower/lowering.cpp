#include "assembler/pto/lower/lowering.h"

#include "isa/numeric/arithmetic.h"
#include "isa/support/format.h"
#include "isa/support/multiples.h"

#include <llvm/Support/SaveAndRestore.h>

namespace ptovm::ir {
namespace {

std::optional<Scalar> foldConstants(Opcode opcode, Scalar left, Scalar right) {
  const bool canDivide = isFloat(right.type) || right.bits != 0;
  switch (opcode) {
  case Opcode::Add:
    return addScalars(left, right);
  case Opcode::Sub:
    return subtractScalars(left, right);
  case Opcode::Mul:
    return multiplyScalars(left, right);
  case Opcode::Div:
    return canDivide ? std::optional(divideScalars(left, right)) : std::nullopt;
  case Opcode::Rem:
    return canDivide ? std::optional(remainderScalars(left, right)) : std::nullopt;
  case Opcode::Min:
    return minScalar(left, right);
  case Opcode::Max:
    return maxScalar(left, right);
  default:
    return std::nullopt;
  }
}

[[noreturn]] void refuseKind(const Use &use, const Binding &found, llvm::StringRef wanted) {
  throw Error(use.name,
              formatText("expected {}, but {} is {}", wanted, use.name, describe(*found.type)));
}

/// Files spell one view with fixed extents here and `?` there, so only tiles must agree in full.
bool agrees(const Type &written, const Type &actual) {
  return written.kind == actual.kind && written.element == actual.element &&
         (written.kind != Type::Kind::Tile || written == actual);
}

} // namespace

Value constantValue(Scalar number) {
  return {std::nullopt, isInteger(number.type) ? Scalar::ofInteger(number.integer())
                                               : Scalar::ofDouble(number.toDouble())};
}

llvm::StringRef describe(const Type &type) {
  constexpr llvm::StringLiteral kinds[] = {"an integer", "a pointer",          "a view",
                                           "a tile",     "a multi_tile_buf",   "an array",
                                           "a struct",   "a pipe or a session"};
  if (type.kind == Type::Kind::Scalar && isFloat(type.element))
    return "a float";
  return kinds[indexOf(type.kind)];
}

Lowering::Lowering(Translation &shared, const Function &function)
    : translation(shared), builder(shared.builder), profile(builder.module().profile()),
      runsOnBothKinds_(function.coreKinds().size() > 1) {
  moveTo(*function.op);
  for (size_t index = 0; index < spaceCount; ++index) {
    const auto space = static_cast<Space>(index);
    nextFree_[index] = std::max(shared.outline.reservedEnd(space),
                                function.traits.givesAddresses ? profile.capacity(space) : 0);
  }
}

void Lowering::moveTo(const Op &op) {
  op_ = &op;
  location_ = translation.locator.locate(op.name, translation.file.describeLocation(op.location));
}

void Lowering::fail(std::string message, std::string help) const {
  throw Error(op_->name, std::move(message), std::move(help));
}

void Lowering::refuse(llvm::StringRef what, std::string help) const {
  translation.locator.refuse(op_->name, what, std::move(help));
}

const Binding &Lowering::lookUp(const Use &use) const {
  const auto [name, number] = use.name.split('#');
  for (const llvm::StringMap<Bindings> &scope : llvm::reverse(frames.back().scopes)) {
    const auto found = scope.find(name);
    if (found == scope.end())
      continue;
    size_t position = 0;
    if ((!number.empty() && number.getAsInteger(10, position)) || position >= found->second.size())
      throw Error(use.name, formatText("{} has only {} results", name, found->second.size()));
    const Binding &binding = found->second[position];
    if (use.type && !agrees(*use.type, *binding.type))
      throw Error(use.name,
                  formatText("{} is used here with another type than it was given", use.name));
    return binding;
  }
  throw Error(use.name, formatText("{} is not defined here", use.name));
}

Bindings Lowering::lookUp(llvm::ArrayRef<Use> uses) const {
  Bindings values;
  for (const Use &use : uses)
    values.push_back(lookUp(use));
  return values;
}

Value Lowering::scalar(const Use &use) const {
  const Binding &binding = lookUp(use);
  if (!std::holds_alternative<Value>(binding.content))
    refuseKind(use, binding, "a scalar");
  return std::get<Value>(binding.content);
}

Value Lowering::integer(const Use &use) const {
  const Binding &binding = lookUp(use);
  if (binding.type->kind != Type::Kind::Scalar || isFloat(binding.type->element))
    refuseKind(use, binding, "an integer");
  return scalar(use);
}

TileId Lowering::tile(const Use &use) const {
  const Binding &binding = lookUp(use);
  if (!std::holds_alternative<TileId>(binding.content))
    refuseKind(use, binding, "a tile");
  return std::get<TileId>(binding.content);
}

View Lowering::view(const Use &use) const {
  const Binding &binding = lookUp(use);
  if (!std::holds_alternative<View>(binding.content))
    refuseKind(use, binding, "a view");
  return std::get<View>(binding.content);
}

TensorRef Lowering::tensor(const Use &use) const {
  const Binding &binding = lookUp(use);
  if (const auto *found = std::get_if<View>(&binding.content))
    return {found->id};
  if (binding.type->kind != Type::Kind::Pointer)
    refuseKind(use, binding, "a view or a pointer");
  if (binding.type->space)
    throw Error(use.name,
                formatText("{} points into {}, but only pointers to GM can be followed", use.name,
                           nameOf(*binding.type->space)),
                "reach a scratchpad through tiles");
  return {Pointer{scalar(use)}};
}

bool Lowering::mayChange(const Op &op) const {
  return !op.results.empty() && frames.back().function->changedTiles.contains(op.results[0].name);
}

void Lowering::define(llvm::StringRef name, Bindings values) {
  if (!frames.back().scopes.back().try_emplace(name, std::move(values)).second)
    throw Error(name, formatText("{} is defined twice", name));
}

void Lowering::defineResults(const Op &op, const Bindings &values) {
  size_t named = 0;
  for (const Definition &result : op.results)
    named += result.count;
  if (named != values.size() && named != 0)
    throw Error(op.name,
                formatText("{} has {} results, but {} are named", op.name, values.size(), named));
  const Binding *next = values.begin();
  for (const Definition &result : op.results) {
    define(result.name, Bindings(next, next + result.count));
    next += result.count;
  }
}

llvm::StringRef Lowering::resultName(size_t position) const {
  if (op_->results.empty())
    return "temporary";
  return op_->results[std::min(position, op_->results.size() - 1)].name.drop_front();
}

RegisterId Lowering::newRegister(llvm::StringRef name) {
  std::vector<RegisterId> &namesakes = translation.registers[name];
  size_t &taken = registersTaken_[name];
  if (taken == namesakes.size())
    namesakes.push_back(builder.addRegister(name));
  return namesakes[taken++];
}

int64_t Lowering::place(const TileDecl &tile) {
  const Space space = tile.type.space;
  const int64_t bytes = tile.totalBytes();
  const int64_t capacity = profile.capacity(space);
  int64_t address = roundUpTo(nextFree_[indexOf(space)], tile.alignment());
  if (space == Space::Vec && address < capacity &&
      address + bytes > capacity - profile.reservedVecBytes)
    address = capacity;
  if (bytes > unboundedScratchBytes - address)
    fail(formatText("the tiles in {} need more than {} bytes", nameOf(space),
                    unboundedScratchBytes));
  nextFree_[indexOf(space)] = address + bytes;
  builder.setUnboundedScratch();
  return address;
}

bool Lowering::isForOtherCore(llvm::ArrayRef<Operand> operands) const {
  // A move between the two kinds is made by the core that holds its source, the second tile.
  llvm::SmallVector<Space, 4> spaces;
  for (const Operand &operand : operands) {
    if (const auto *pipe = std::get_if<Pipe>(&operand))
      if (*pipe != Pipe::All && !profile.hasPipe(core, *pipe))
        return true;
    if (const auto *reference = std::get_if<TileRef>(&operand))
      spaces.push_back(typeOf(reference->tile).space);
  }
  return !spaces.empty() && !hasSpace(core, spaces[spaces.size() > 1 ? 1 : 0]);
}

void Lowering::emit(Opcode opcode, std::vector<Operand> operands,
                    std::vector<AttributeValue> attributes) {
  if (!runsOnBothKinds_ || !isForOtherCore(operands)) {
    builder.emit(opcode, std::move(operands), location_, std::move(attributes));
    return;
  }
  for (const Operand &operand : operands)
    if (const auto *value = std::get_if<Value>(&operand); value && value->reg)
      builder.assumeWritten(*value->reg);
}

Value Lowering::compute(Opcode opcode, std::vector<Operand> sources,
                        std::vector<AttributeValue> attributes) {
  const Value result = Value::ofRegister(newRegister(isInStep_ ? "step" : resultName()));
  sources.insert(sources.begin(), result);
  emit(opcode, std::move(sources), std::move(attributes));
  return result;
}

Value Lowering::arithmetic(Opcode opcode, Value left, Value right, ElementType type) {
  if (!left.reg && !right.reg)
    if (const auto folded =
            foldConstants(opcode, coerce(left.constant, type), coerce(right.constant, type)))
      return constantValue(*folded);
  if (type == ElementType::I64)
    return compute(opcode, {left, right});
  return compute(opcode, {left, right}, {typeSuffix(type)});
}

Value Lowering::compare(Comparison test, Value left, Value right, ElementType type) {
  std::vector<AttributeValue> attributes{wordAttribute<Attribute::Compare>(test)};
  if (type != ElementType::I64)
    attributes.push_back(typeSuffix(type));
  return compute(Opcode::Cmp, {left, right}, std::move(attributes));
}

Value Lowering::step(Opcode opcode, Value left, Value right) {
  const llvm::SaveAndRestore inStep(isInStep_, true);
  return arithmetic(opcode, left, right);
}

Value Lowering::scaled(Value value, int64_t factor) {
  return factor == 1 ? value : step(Opcode::Mul, value, integerValue(factor));
}

Value Lowering::converted(Value value, ElementType from, ElementType to) {
  const bool keepsEveryValue =
      isInteger(from) && isInteger(to) &&
      (bitsOf(to) == 64 || (bitsOf(from) < bitsOf(to) && (isUnsigned(from) || !isUnsigned(to))));
  if (from == to || keepsEveryValue)
    return value;
  if (!value.reg)
    return constantValue(convert(coerce(value.constant, from), to));
  if (isInteger(from) && isInteger(to))
    return compute(Opcode::Mov, {value}, {typeSuffix(to)});
  return compute(Opcode::Cvt, {value}, {typeSuffix(to), wordAttribute<Attribute::From>(from)});
}

void Lowering::require(Comparison test, Value left, Value right, std::string message,
                       ElementType type) {
  const llvm::SaveAndRestore inStep(isInStep_, true);
  require(compare(test, left, right, type), std::move(message));
}

void Lowering::require(Value condition, std::string message) {
  emit(Opcode::Assert, {condition, std::move(message)});
}

} // namespace ptovm::ir
