// The lines of a file, and what macro expansion makes of them.
#pragma once

#include "isa/diag/source_map.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/StringSaver.h>

namespace ptovm {

/// What a statement is. The directives are in the order of `directiveWords`.
enum class Directive : uint8_t {
  // clang-format off
  // The preprocessor carries these out.
  If, Ifdef, Ifndef, Ifeq, Ifne, Ifb, Ifnb, Ifc, Ifnc, Elseif, Else, Endif,
  Macro, Endm, Exitm, Rept, Irp, Endr, Include, Equ, Param, Set, Error,
  // The machine.
  Arch, Card, Ranks, Blocks, Shapes, Scratch,
  // Declarations.
  Global, Tile, View, Event, Private, Fifo, Reg, File, Loc, Var,
  // The rest, taken in order.
  Expect, Allow, Assert, Kernel, Entry, Arg, Launch, Core, Exit, Sync, Subs, Func, Endfunc, For,
  Endfor, Label, Instruction,
  // clang-format on
};
inline constexpr llvm::StringLiteral directiveWords =
    ".if .ifdef .ifndef .ifeq .ifne .ifb .ifnb .ifc .ifnc .elseif .else .endif "
    ".macro .endm .exitm .rept .irp .endr .include .equ .param .set .error "
    ".arch .card .ranks .blocks .shapes .scratch .global .tile .view .event .private .fifo .reg "
    ".file .loc .var .expect .allow .assert .kernel .entry .arg .launch .core .exit .sync .subs "
    ".func .endfunc .for .endfor";

llvm::StringRef nameOf(Directive directive);
constexpr bool opensCondition(Directive directive) { return directive <= Directive::Ifnc; }
/// From `.if` to `.endif`: those that count even where lines are skipped.
constexpr bool isConditional(Directive directive) { return directive <= Directive::Endif; }
/// 1 if it opens a block of the preprocessor, -1 if it closes one, else 0.
int blockDepthChange(Directive directive);

/// One use of a macro or one round of a `.rept`: where its labels live. 0 is the file itself.
enum class ScopeId : uint32_t {};

/// Text that was put in place of a `\name`.
struct Splice {
  size_t begin = 0;
  size_t end = 0;
  size_t sourceBegin = 0;
  size_t sourceEnd = 0;
  ScopeId scope{};           ///< Where the argument was written.
  llvm::StringRef missing{}; ///< The parameter, if it got no argument.
};

struct SourceLine {
  llvm::StringRef source; ///< As the file has it.
  llvm::StringRef code;   ///< From the start of the line, without the comment.
  FileId file{};
  uint32_t number = 0;
  /// Of the statement after any labels.
  Directive directive = Directive::Instruction;
  llvm::ArrayRef<Splice> splices;

  /// `where` is a part of `code`.
  SourceLocation locate(llvm::StringRef where) const;
  /// The splice that is exactly `where`, or that holds it; else null.
  const Splice *spliceAt(llvm::StringRef where) const;
};

/// Takes a leading `name:` off `code`, and returns the name; empty if there is none.
llvm::StringRef takeLabel(llvm::StringRef &code);
llvm::StringRef withoutLabels(llvm::StringRef code);
/// Takes the first word off `code`, which has no label.
llvm::StringRef takeHead(llvm::StringRef &code);
Directive directiveOf(llvm::StringRef code);

/// Takes the next line that holds code off `text`, of which `number` lines are gone. A `{` list
/// that goes on after a comma is joined into one line, which `saver` keeps.
std::optional<SourceLine> takeLine(llvm::StringRef &text, uint32_t &number,
                                   llvm::StringSaver &saver);

} // namespace ptovm
