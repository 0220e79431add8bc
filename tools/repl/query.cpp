#include "tools/repl/query.h"

#include "assembler/builder/symbols.h"
#include "assembler/text/lexer.h"
#include "interp/engine/derivation.h"
#include "interp/engine/operands.h"
#include "interp/semantics/cube_packing.h"
#include "interp/state/fault.h"
#include "isa/support/suggest.h"
#include "isa/support/text.h"
#include "isa/support/words.h"
#include "tools/repl/source_names.h"

#include <llvm/ADT/StringExtras.h>

namespace ptovm {
namespace {

/// A bare word may be a tensor's name misspelt, or a register's without its `%`.
std::string describeUnknownName(const Module &module, llvm::StringRef name) {
  Suggester suggester(name);
  for (const Global &global : module.globals)
    suggester.consider(global.name);
  for (const Constant &constant : module.constants)
    suggester.consider(constant.name);
  const bool isLocal = Symbols(module).locals.contains(name);
  return formatText("there is no tensor or constant '{}'{}", name,
                    isLocal ? formatText("; did you mean '%{}'?", name) : suggester.hint());
}

TypedOperand parseOrFault(const Module &module, llvm::StringRef text) {
  llvm::Expected<TypedOperand> operand = parseTypedOperand(module, text);
  if (operand)
    return std::move(*operand);
  const std::string message = llvm::toString(operand.takeError());
  const bool isWord =
      !text.empty() && llvm::isAlpha(text[0]) && llvm::all_of(text, isNameCharacter);
  throw Fault(Code::Input, isWord ? describeUnknownName(module, text) : message);
}

/// The first index and the count that a subscript picks from `extent`.
std::pair<int64_t, int64_t> resolveTileSubscript(const OperandReader &reader,
                                                 const Subscript &subscript, int64_t extent) {
  const int64_t start = reader.integer(subscript.start);
  const int64_t bound = reader.integer(subscript.bound);
  int64_t count = 1;
  if (start >= 0 && subscript.kind == Subscript::Kind::Until)
    count = std::max<int64_t>(bound, -1) - start;
  else if (start >= 0 && subscript.kind == Subscript::Kind::Rest)
    count = extent - start;
  else if (subscript.kind == Subscript::Kind::Length)
    count = bound;
  if (start < 0 || count < 0 || count > extent - start)
    throw Fault(Code::Input, formatText("a subscript lies outside the tile's 0:{}", extent));
  return {start, count};
}

Window resolveTile(const OperandReader &reader, const Module &module, const Core &core,
                   const TileSlice &slice) {
  const TileDecl &declared = module.tiles[slice.tile];
  if (declared.count > 1 && !slice.slot)
    throw Fault(Code::Input, formatText("%{} has {} slots; name one, as in %{}[0]", declared.name,
                                        declared.count, declared.name));
  TileValue tile = reader.tile({slice.tile, slice.slot, {}});
  if (!hasSpace(core.kind, tile.type.space))
    throw Fault(Code::Input,
                formatText("%{} is in {}, which {} does not have", declared.name,
                           nameOf(tile.type.space), core.name()),
                "`core NAME` chooses another core");
  if (tile.address < 0 || tile.address > module.capacity(tile.type.space))
    throw Fault(Code::Input,
                formatText("%{} is not bound to an address in its buffer", declared.name));
  applyCompaction(tile);
  if (slice.subscripts.empty())
    return windowOf(tile);
  const auto [row, rows] = resolveTileSubscript(reader, slice.subscripts[0], tile.type.shape.rows);
  const auto [col, cols] = resolveTileSubscript(reader, slice.subscripts[1], tile.type.shape.cols);
  return windowOf(tile, {{rows, cols}, row, col});
}

/// A whole tensor is in the shape in which users see it.
TensorValue resolveTensor(const OperandReader &reader, const Machine &machine, TensorRef ref) {
  TensorValue tensor = reader.tensor(ref);
  if (!machine.memory().holds(Buffer(tensor.address)))
    throw Fault(Code::Input, "that address belongs to no tensor");
  const auto *id = std::get_if<GlobalId>(&ref.base);
  if (!id || !ref.subscripts.empty())
    return tensor;
  const std::vector<int64_t> &shape = machine.module().globals[*id].userShape;
  if (productOfExtents(shape) == tensor.elementCount())
    ref.subscripts.resize(shape.size(), {Subscript::Kind::Rest});
  return reader.tensor(ref);
}

std::optional<Subject> resolveOperand(const Machine &machine, CoreId id,
                                      const TypedOperand &operand) {
  const Core &core = machine.core(id);
  if (core.frame.registers.empty())
    throw Fault(Code::Input, core.name() + " takes no part in this launch");
  const OperandReader reader(machine.program(), machine.memory(), core);
  if (const auto *tile = std::get_if<TileSlice>(&operand))
    return resolveTile(reader, machine.module(), core, *tile);
  if (const auto *tensor = std::get_if<TensorRef>(&operand))
    return windowOf(resolveTensor(reader, machine, *tensor));
  const auto *value = std::get_if<Value>(&operand);
  if (value && value->reg && value->constant.bits == 0)
    return CoreRegister{id, *value->reg};
  return std::nullopt;
}

size_t skipName(llvm::StringRef text, size_t at) {
  at += text.substr(at).starts_with("%") ? 1U : 0U;
  const llvm::StringRef name = text.substr(at);
  return at + (name.starts_with("`") ? quotedBytes(name) : name.take_while(isNameCharacter).size());
}

size_t skipBrackets(llvm::StringRef text, size_t at, char open, char close) {
  for (int depth = 0; at < text.size() && (depth > 0 || text[at] == open); ++at)
    depth += text[at] == open ? 1 : text[at] == close ? -1 : 0;
  return at;
}

/// The length of the register, tile or tensor operand that starts the text; 0 if none does.
/// After an operand, `%2` takes a remainder.
size_t measureOperand(const Module &module, llvm::StringRef text, bool followsOperand) {
  size_t end = skipName(text, 0);
  const bool isLocal = text[0] == '%' && end > 1 && !(followsOperand && llvm::isDigit(text[1]));
  if (!isLocal && !module.findGlobal(text.take_front(end).trim('`')))
    return 0;
  end = skipBrackets(text, end, '[', ']');
  if (text.substr(end).starts_with("@"))
    end = skipBrackets(text, skipName(text, end + 1), '(', ')');
  return end;
}

/// The name of the test, such as `isnan`, whose call starts the text; empty if none does.
llvm::StringRef testAt(llvm::StringRef text) {
  const llvm::StringRef name = text.take_while(isNameCharacter);
  const bool isCall = text.drop_front(name.size()).ltrim().starts_with("(");
  return isCall && findWord("isnan isinf isfinite", name) ? name : "";
}

} // namespace

std::optional<Subject> findSubject(const Machine &machine, CoreId core, llvm::StringRef text) {
  const std::optional<TypedOperand> operand =
      llvm::expectedToStdOptional(parseTypedOperand(machine.module(), text));
  return operand ? resolveOperand(machine, core, *operand) : std::nullopt;
}

Subject requireSubject(const Machine &machine, CoreId core, llvm::StringRef text) {
  const std::string operand = resolveSourceNames(machine, core, text, ScalarsAs::Registers);
  if (auto subject = resolveOperand(machine, core, parseOrFault(machine.module(), operand)))
    return std::move(*subject);
  throw Fault(Code::Input, formatText("'{}' is not a register, a tile or a tensor", text));
}

std::vector<int64_t> shapeOfTensor(const Machine &machine, CoreId core, llvm::StringRef text) {
  const auto ref = std::get<TensorRef>(parseOrFault(
      machine.module(), resolveSourceNames(machine, core, text, ScalarsAs::Registers)));
  const OperandReader reader(machine.program(), machine.memory(), machine.core(core));
  std::vector<int64_t> shape;
  const TensorValue tensor = resolveTensor(reader, machine, ref);
  for (const auto &[axis, dimension] : llvm::enumerate(tensor.dimensions))
    if (axis >= ref.subscripts.size() || ref.subscripts[axis].kind != Subscript::Kind::Index)
      shape.push_back(dimension.extent);
  return shape.empty() ? std::vector<int64_t>{1} : shape;
}

TypedExpression::TypedExpression(const Module &module, llvm::StringRef text, unsigned depth) {
  constexpr unsigned deepestTests = 8;
  bool followsOperand = false;
  while (!text.empty()) {
    if (const llvm::StringRef test = testAt(text); !test.empty()) {
      text = text.drop_front(test.size()).ltrim();
      const llvm::StringRef call = text.take_front(skipBrackets(text, 0, '(', ')'));
      if (!call.ends_with(")") || depth == deepestTests)
        throw Fault(Code::Input, formatText("expected {}(OPERAND) or {}(EXPRESSION)", test, test));
      pieces_.push_back({std::exchange(tail_, {}),
                         test.str(),
                         {},
                         std::make_shared<TypedExpression>(
                             module, call.drop_front().drop_back().trim(), depth + 1)});
      text = text.drop_front(call.size());
      followsOperand = true;
      continue;
    }
    if (const size_t length = measureOperand(module, text, followsOperand)) {
      followsOperand = true;
      const llvm::StringRef name = text.take_front(length);
      pieces_.push_back({std::exchange(tail_, {}), name.str(), parseOrFault(module, name)});
      text = text.drop_front(length);
      continue;
    }
    const size_t length = std::max<size_t>(text.take_while(isNameCharacter).size(), 1);
    if (!llvm::isSpace(text[0]))
      followsOperand = isNameCharacter(text[0]) || text[0] == ')' || text[0] == '\'';
    tail_ += text.take_front(length);
    text = text.drop_front(length);
  }
}

Scalar TypedExpression::evaluate(const Machine &machine, CoreId core) const {
  std::vector<Scalar> values;
  for (const Piece &piece : pieces_) {
    if (piece.argument) {
      const bool isFound = piece.argument->hasValue(machine, core, [&](Scalar value) {
        const Finiteness finiteness = finitenessOf(value);
        return finiteness != Finiteness::Finite &&
               piece.name != (finiteness == Finiteness::Infinite ? "isnan" : "isinf");
      });
      values.push_back(Scalar::ofInteger(isFound != (piece.name == "isfinite") ? 1 : 0));
      continue;
    }
    const std::optional<Subject> subject = resolveOperand(machine, core, piece.operand);
    const auto *window = subject ? std::get_if<Window>(&*subject) : nullptr;
    if (!subject || (window && window->extent() != Extent{1, 1}))
      throw Fault(Code::Input, formatText("'{}' is not a single number", piece.name));
    values.push_back(window ? readElement(machine, *window, 0, 0)
                            : takeReading(machine, *subject).values.front());
  }
  return evaluateWith(machine.module(), values);
}

bool TypedExpression::hasValue(const Machine &machine, CoreId core,
                               llvm::function_ref<bool(Scalar)> test) const {
  const bool isOperand =
      pieces_.size() == 1 && !pieces_[0].argument && pieces_[0].before.empty() && tail_.empty();
  const auto subject = isOperand ? resolveOperand(machine, core, pieces_[0].operand) : std::nullopt;
  const auto *window = subject ? std::get_if<Window>(&*subject) : nullptr;
  if (!window)
    return test(evaluate(machine, core));
  for (int64_t row = 0; row < window->rows.count; ++row)
    for (int64_t col = 0; col < window->cols.count; ++col)
      if (test(readElement(machine, *window, row, col)))
        return true;
  return false;
}

void TypedExpression::checkSyntax(const Module &module) const {
  for (const Piece &piece : pieces_)
    if (piece.argument)
      piece.argument->checkSyntax(module);
  // Different small primes, so that no likely divisor is zero.
  std::vector<Scalar> values;
  values.reserve(pieces_.size());
  for (size_t index = 0; index < pieces_.size(); ++index)
    values.push_back(Scalar::ofInteger(std::array{23, 29, 31, 37}[index % 4]));
  evaluateWith(module, values);
}

/// Puts each operand's value in its place, and leaves the arithmetic to the assembler.
Scalar TypedExpression::evaluateWith(const Module &module, llvm::ArrayRef<Scalar> values) const {
  std::string text;
  for (const auto &[piece, number] : llvm::zip(pieces_, values))
    text += formatText("{}({})", piece.before,
                       isInteger(number.type) ? "0x" + llvm::utohexstr(number.bits)
                                              : toString(Scalar::ofDouble(number.toDouble())));
  const TypedOperand result = parseOrFault(module, text + tail_);
  const auto *value = std::get_if<Value>(&result);
  if (!value || value->reg)
    throw Fault(Code::Input, "expected an expression that gives a number");
  return value->constant;
}

} // namespace ptovm
