// The functions or macros of one source file, and the parts that a constant can switch on and off.
#pragma once

#include "isa/diag/source_map.h"

#include <llvm/ADT/ArrayRef.h>

namespace ptovm::trim {

struct SourceOutline {
  /// Bytes of the file's text.
  struct Span {
    size_t begin = 0;
    size_t end = 0;

    bool holds(size_t offset) const { return begin <= offset && offset < end; }
    llvm::StringRef in(llvm::StringRef text) const { return text.slice(begin, end); }
  };
  /// A function, a macro, or all the rest of a file of assembly.
  struct Body {
    Span span;
    llvm::StringRef name;
  };
  /// A statement that holds no other.
  struct Leaf {
    Span span;
    std::vector<llvm::StringRef> callees; ///< The names that it may call.
    bool mayWork = false;                 ///< It may reach memory or use a flag.
    bool jumps = false;
    bool isLoneCall = false;
    const Body *body = nullptr;

    /// Whether it only sets or awaits a pipe flag.
    bool isFlag() const;
  };
  /// One arm of an `.if`, an `#if` or an `if`, or the body of a `.rept`, a loop or a `switch`.
  struct Arm {
    Span span;
    /// Where the branch lies if the arm is chosen at run time.
    Span head;
    bool isSwitch = false;
    const Body *body = nullptr;
  };

  /// It points into the file's text.
  explicit SourceOutline(const SourceFile &file);
  SourceOutline(const SourceOutline &) = delete;
  SourceOutline &operator=(const SourceOutline &) = delete;
  ~SourceOutline() = default;

  size_t offsetOf(const SourceLocation &location) const;
  /// The innermost. Null outside every function of C++.
  const Body *bodyAt(size_t offset) const;

  std::vector<size_t> lineStarts{0};
  std::vector<Body> bodies; ///< One that holds others comes before them.
  std::vector<Leaf> leaves;
  std::vector<Arm> arms;
  std::vector<Arm> loops; ///< Of C++, whose rounds end at their heads.
};

} // namespace ptovm::trim
