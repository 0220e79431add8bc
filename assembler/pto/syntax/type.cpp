#include "assembler/pto/syntax/type.h"

#include "assembler/pto/syntax/error.h"
#include "assembler/pto/syntax/lexer.h"
#include "assembler/pto/syntax/op.h"
#include "isa/support/format.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>

namespace ptovm::ir {
namespace {

constexpr int64_t largestExtent = int64_t{1} << 40;
constexpr int64_t largestTileExtent = int64_t{1} << 24;
constexpr int64_t mostSlots = 1024;
constexpr size_t mostCopiedMembers = size_t{1} << 18;

std::optional<ElementType> findIrElement(llvm::StringRef name) {
  using enum ElementType;
  return llvm::StringSwitch<std::optional<ElementType>>(name)
      .Cases("i8", "si8", I8)
      .Cases("i16", "si16", I16)
      .Cases("i32", "si32", I32)
      .Cases("i64", "si64", "index", "!pto.async_event", I64)
      .Cases("ui8", "i1", U8)
      .Cases("ui16", "!pto.hif8x2", U16)
      .Cases("ui32", "!pto.bf16x2", U32)
      .Case("ui64", U64)
      .Case("f16", F16)
      .Case("bf16", BF16)
      .Case("f32", F32)
      .Case("f64", F64)
      .Cases("f8E4M3FN", "f8E4M3", E4M3)
      .Case("f8E5M2", E5M2)
      .Case("!pto.hif8", HiF8)
      .Cases("!pto.f8E8M0", "f8E8M0FNU", E8M0)
      .Case("!pto.f4E2M1x2", E2M1)
      .Case("!pto.f4E1M2x2", E1M2)
      .Default(std::nullopt);
}

void setElement(Type &type, ElementType element, llvm::StringRef name) {
  type.element = element;
  type.isBool = name == "i1";
  type.isIndex = name == "index";
  type.isPlainE4M3 = name == "f8E4M3";
  type.isPair = name == "!pto.hif8x2" || name == "!pto.bf16x2";
}

class TypeReader {
public:
  TypeReader(llvm::StringRef text, const llvm::StringMap<const Type *> &aliases,
             size_t &copiedMembers)
      : rest_(text), aliases_(aliases), copiedMembers_(copiedMembers) {}

  Type read(unsigned depth) {
    checkDepth(depth);
    if (startsWith("<"))
      return enclosed([&] { return unnamed(); });
    const llvm::StringRef name = word();
    if (const std::optional<Type> scalar = findScalarType(name))
      return *scalar;
    if (name == "!pto.pipe" || name == "!pto.async_session" ||
        name == "!pto.prefetch_async_context")
      return {.kind = Type::Kind::Opaque};
    if (name == "!pto.ptr")
      return enclosed([&] { return pointer(); });
    if (name == "!pto.tensor_view" || name == "!pto.partition_tensor_view" || name == "memref") {
      Type type = enclosed([&] { return view(); });
      type.isWholeView = name == "!pto.tensor_view";
      type.isMemref = name == "memref";
      return type;
    }
    if (name == "!pto.tile_buf")
      return enclosed([&] { return tile({.kind = Type::Kind::Tile}); });
    if (name == "!pto.multi_tile_buf")
      return enclosed([&] { return multiTile(depth); });
    if (name == "!pto.local_array" || name == "vector")
      return enclosed([&] { return shaped(Type::Kind::Array); });
    if (name == "!pto.eventid_array")
      return enclosed([&] { return Type{.kind = Type::Kind::Array, .shape = {number()}}; });
    if (name == "!pto.struct")
      return enclosed([&] { return record(depth); });
    if (const Type *alias = aliases_.lookup(name)) {
      chargeForCopy(*alias, depth);
      return *alias;
    }
    throw Error(name, formatText("unknown type '{}'", name));
  }

private:
  [[noreturn]] void fail(std::string message) const {
    throw Error(skipBlank(rest_).take_front(1), std::move(message));
  }

  void checkDepth(unsigned depth) const {
    if (depth > maxNesting)
      fail(formatText("types nest more than {} deep", maxNesting));
  }

  /// Aliases of aliases can double a struct's size, or deepen it, with each short line.
  void chargeForCopy(const Type &type, unsigned depth) {
    checkDepth(depth);
    copiedMembers_ += type.members.size();
    if (copiedMembers_ > mostCopiedMembers)
      fail(formatText("the aliases of this file expand to more than {} struct fields",
                      mostCopiedMembers));
    for (const Type &member : type.members)
      chargeForCopy(member, depth + 1);
  }

  bool startsWith(llvm::StringRef text) {
    rest_ = skipBlank(rest_);
    return rest_.starts_with(text);
  }
  bool accept(llvm::StringRef text) { return startsWith(text) && rest_.consume_front(text); }
  void expect(llvm::StringRef text) {
    if (!accept(text))
      fail(formatText("expected '{}' in this type", text));
  }

  Type enclosed(llvm::function_ref<Type()> body) {
    expect("<");
    Type type = body();
    expect(">");
    return type;
  }

  llvm::StringRef word() {
    rest_ = skipBlank(rest_);
    const llvm::StringRef name = rest_.take_while(
        [](char c) { return llvm::isAlnum(c) || llvm::StringRef("_.!#").contains(c); });
    if (name.empty())
      fail("expected a name in this type");
    rest_ = rest_.drop_front(name.size());
    return name;
  }

  /// A bare word, or the one in `#pto.blayout<row_major>`.
  llvm::StringRef enumWord() {
    if (!startsWith("#"))
      return word();
    word();
    expect("<");
    const llvm::StringRef inner = word();
    expect(">");
    return inner;
  }

  size_t choice(llvm::StringRef words) { return Attr{{}, enumWord()}.choice(words); }

  bool atExtent() { return startsWith("?") || (!rest_.empty() && llvm::isDigit(rest_[0])); }

  int64_t number() {
    int64_t value = 0;
    rest_ = skipBlank(rest_);
    llvm::StringRef after = rest_;
    if (after.consumeInteger(10, value) || value < 0 || value > largestExtent)
      fail(formatText("expected a number from 0 to {} in this type", largestExtent));
    rest_ = after;
    return value;
  }
  int64_t extent() { return accept("?") || accept("-1") ? dynamicExtent : number(); }

  void readElement(Type &type) {
    const llvm::StringRef name = word();
    const std::optional<ElementType> element = findIrElement(name);
    if (!element)
      throw Error(name, formatText("unknown element type '{}'", name));
    setElement(type, *element, name);
  }

  std::optional<Space> space() {
    const llvm::StringRef name = enumWord();
    const std::optional<Space> found = findSpace(name);
    if (!found && !name.equals_insensitive("gm"))
      throw Error(name, formatText("unknown address space '{}'", name));
    return found;
  }

  void readShape(Type &type) {
    while (atExtent()) {
      type.shape.push_back(extent());
      expect("x");
    }
    readElement(type);
  }

  Type shaped(Type::Kind kind) {
    Type type{.kind = kind};
    readShape(type);
    return type;
  }

  Type pointer() {
    Type type{.kind = Type::Kind::Pointer};
    readElement(type);
    if (accept(","))
      type.space = space();
    return type;
  }

  Type view() {
    Type type = shaped(Type::Kind::View);
    while (accept(",")) {
      // A view carries its strides at run time, so those of a memref's type add nothing.
      if (accept("strided"))
        rest_ = rest_.split('>').second;
      else
        type.space = space();
    }
    return type.space ? asTile(std::move(type)) : type;
  }

  /// Older files write a tile as a memref in a scratchpad, which has that buffer's usual layout.
  Type asTile(Type type) const {
    int64_t elements = 1;
    for (const int64_t size : type.shape) {
      if (size < 1 || size > largestTileExtent / elements)
        fail("a memref in a scratchpad needs a fixed shape that a tile can have");
      elements *= size;
    }
    const int64_t cols = type.shape.empty() ? 1 : type.shape.back();
    type.kind = Type::Kind::Tile;
    type.valid = {elements / cols, cols};
    type.shape = {type.valid.rows, cols};
    type.layout = usualTileType(profileOf(Arch::A2A3), type.space.value_or(Space::Vec),
                                type.element, type.valid)
                      .layout;
    return type;
  }

  /// MLIR leaves out the name of a type where the op admits only one kind.
  Type unnamed() {
    if (atExtent())
      return view();
    const llvm::StringRef first = rest_.take_while(llvm::isAlnum);
    return first == "loc" || findSpace(first) ? tile({.kind = Type::Kind::Tile}) : pointer();
  }

  Type record(unsigned depth) {
    Type type{.kind = Type::Kind::Struct};
    do
      type.members.push_back(read(depth + 1));
    while (accept(","));
    return type;
  }

  Type multiTile(unsigned depth) {
    if (!startsWith("!"))
      return tile({.kind = Type::Kind::MultiTile});
    Type type = read(depth + 1);
    if (type.kind != Type::Kind::Tile)
      fail("a multi_tile_buf holds tiles");
    type.kind = Type::Kind::MultiTile;
    expect(",");
    expect("count");
    expect("=");
    type.count = slotCount();
    return type;
  }

  uint32_t slotCount() {
    const int64_t count = number();
    if (count < 1 || count > mostSlots)
      fail(formatText("count must be from 1 to {}", mostSlots));
    return static_cast<uint32_t>(count);
  }

  Type tile(Type type) {
    const llvm::StringRef start = skipBlank(rest_).take_front(1);
    std::optional<int64_t> valid[2];
    BoxOrder order;
    if (startsWith("loc")) {
      type.shape = {dynamicExtent, dynamicExtent};
      readTileField(type, valid, order);
    } else {
      type.space = space();
      expect(",");
      readShape(type);
      if (type.shape.size() != 2)
        throw Error(start, "a tile has two dimensions");
    }
    while (accept(","))
      readTileField(type, valid, order);
    if (!type.space)
      throw Error(start, "a tile cannot lie in GM");
    for (const int64_t size : type.shape)
      if (size < 1 || size > largestTileExtent)
        throw Error(start, formatText("a tile needs fixed rows and columns, from 1 to {}",
                                      largestTileExtent));
    type.valid = {valid[0].value_or(type.shape[0]), valid[1].value_or(type.shape[1])};
    if (type.valid.rows > type.shape[0] || type.valid.cols > type.shape[1])
      throw Error(start, "the valid region of this tile is larger than the tile");
    type.layout = order.layout();
    return type;
  }

  void readTileField(Type &type, std::optional<int64_t> (&valid)[2], BoxOrder &order) {
    const llvm::StringRef key = word();
    expect("=");
    if (key == "loc") {
      type.space = space();
    } else if (key == "dtype") {
      readElement(type);
    } else if (key == "rows" || key == "cols") {
      type.shape[key == "rows" ? 0 : 1] = extent();
    } else if (key == "v_row" || key == "v_col") {
      valid[key == "v_row" ? 0 : 1] = extent();
    } else if (key == "valid") {
      valid[0] = extent();
      expect("x");
      valid[1] = extent();
    } else if (key == "blayout") {
      order.boxesByColumn = choice("row_major col_major") == 1;
    } else if (key == "slayout") {
      order.inside = choice("none_box row_major col_major");
    } else if (key == "fractal") {
      type.fractalBytes = number();
    } else if (key == "pad") {
      type.pad = static_cast<PadKind>(choice(padKindWords));
    } else if (key == "compact") {
      type.compaction = static_cast<Compaction>(choice(compactionWords));
    } else if (key == "count") {
      type.kind = Type::Kind::MultiTile;
      type.count = slotCount();
    } else {
      throw Error(key, formatText("a tile type has no field '{}'", key));
    }
  }

  llvm::StringRef rest_;
  const llvm::StringMap<const Type *> &aliases_;
  size_t &copiedMembers_;
};

} // namespace

const Type &TypeTable::get(llvm::StringRef text) {
  if (const Type *known = bySpelling_.lookup(text))
    return *known;
  const Type &type = types_.emplace_back(TypeReader(text, bySpelling_, copiedMembers_).read(0));
  bySpelling_[text] = &type;
  return type;
}

std::optional<Type> findScalarType(llvm::StringRef name) {
  const std::optional<ElementType> element = findIrElement(name);
  if (!element)
    return std::nullopt;
  Type type;
  setElement(type, *element, name);
  return type;
}

bool isBuiltinType(llvm::StringRef word) {
  return findIrElement(word) || word.starts_with("memref<") || word.starts_with("vector<");
}

std::optional<Space> findSpace(llvm::StringRef name) {
  if (const std::optional<Space> space = findWordAs<Space>(spaceWords, name))
    return space;
  return findWordAs<Space>("ub l1 l0a l0b l0c bt fb", name);
}

} // namespace ptovm::ir
