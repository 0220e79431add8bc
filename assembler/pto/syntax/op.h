// The syntax tree. The custom and the generic form of an op give the same `Op`, and every
// `StringRef` in it points into the source text.
#pragma once

#include "assembler/pto/syntax/type.h"

#include <llvm/ADT/SmallVector.h>

namespace ptovm::ir {

/// An attribute or a literal as it was written. Its reader says what it must be.
struct Attr {
  llvm::StringRef name; ///< Empty for a literal, which is known by its position.
  llvm::StringRef text; ///< Without a trailing `: type`; the name itself for a unit attribute.

  /// `nd` of `#pto.layout<nd>`, `#pto<layout nd>`, `<nd>`, `"nd"`, `@nd` and `nd`.
  llvm::StringRef word() const;
  /// `true` is 1 and `false` 0.
  int64_t integer() const;
  /// Of `[1, 2]`, `array<i32: 1, 2>` or a lone number.
  std::vector<llvm::StringRef> items() const;
  std::vector<int64_t> integers() const;
  /// What follows `key =` inside the angle brackets.
  Attr field(llvm::StringRef key) const;
  /// The position of `word()` among `words`, which a number may also give.
  size_t choice(llvm::StringRef words) const;
};

struct Use {
  llvm::StringRef name;       ///< With its `%`.
  llvm::StringRef clause;     ///< The keyword that introduces it, such as `outs` or `shape`.
  const Type *type = nullptr; ///< As the op spells it, where that is certain.
};

struct Definition {
  llvm::StringRef name;
  const Type *type = nullptr; ///< Of a block's argument.
  uint32_t count = 1;         ///< Of `%r:2`.
};

struct Successor {
  llvm::StringRef block;
  std::vector<Use> arguments;
};

struct Op;

struct Block {
  llvm::StringRef name;
  std::vector<Definition> arguments;
  std::vector<Op> ops;
};

using Region = std::vector<Block>;
using Uses = llvm::SmallVector<Use, 5>;

struct Op {
  llvm::StringRef name;
  std::vector<Definition> results;
  std::vector<Use> operands;
  std::vector<Attr> attributes;
  std::vector<const Type *> types;       ///< Those after the colon.
  std::vector<const Type *> resultTypes; ///< Those after `->` or `to`.
  std::vector<Region> regions;
  std::vector<Successor> successors;
  llvm::StringRef location; ///< What `loc(...)` holds.

  const Attr *find(llvm::StringRef attribute) const;
  /// What the generic form names and the custom form writes as literal number `position`.
  const Attr *find(llvm::StringRef attribute, size_t position) const;
  /// As `find`, but an `Error` if it is missing; so are the three after it.
  const Attr &get(llvm::StringRef attribute) const;
  const Attr &get(llvm::StringRef attribute, size_t position) const;
  const Use &operand(size_t position) const;
  const Block &body(size_t region = 0) const;
  /// After `->` or `to`, or else the last type written.
  const Type &resultType() const;

  int64_t integerOr(llvm::StringRef attribute, int64_t fallback) const;
  /// The numbers of every attribute of that name, in order.
  std::vector<int64_t> integers(llvm::StringRef attribute) const;
  Uses operandsIn(llvm::StringRef clause) const;
  /// `tadd` of `pto.tadd`.
  llvm::StringRef shortName() const { return name.split('.').second; }
};

struct File {
  std::vector<Op> ops;
  TypeTable types;
  llvm::StringMap<llvm::StringRef> locationAliases;

  /// `model.py:12:5` or a name, for what `loc(...)` holds; empty if it says nothing.
  std::string describeLocation(llvm::StringRef location) const;
};

/// The text of a string token, with its escapes undone.
std::string unquote(llvm::StringRef token);

} // namespace ptovm::ir
