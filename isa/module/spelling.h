// How a source language writes synchronisation. Each front end implements `Spelling`; the
// interpreter and the tools know a language only through it.
#pragma once

#include "isa/module/module.h"

namespace ptovm {

struct SourceStatement {
  /// Without its labels and the comment after it. One that holds others ends where they begin.
  llvm::StringRef text;
  bool isDirective = false; ///< It need not be indented as the code around it is.

  // The rest is for a language that has blocks, where a statement's text takes in those it holds.
  enum class Role : uint8_t {
    Plain,
    Call,     ///< One call and nothing more.
    BlockEnd, ///< A `}`.
    Opaque,   ///< A statement beside it could change what the program does.
  };
  Role role = Role::Plain;
  /// If it is a body without braces, the end of the `if (...)` or the like before it.
  const char *headEnd = nullptr;
  /// For a loop, the position among all statements of the one that ends each round.
  std::optional<size_t> loopEnd;
};

/// The object whose call sets or awaits a flag, in a language that has such objects.
enum class FlagOwner : uint8_t { None, Event, FifoProducer, FifoConsumer };

class Spelling {
public:
  virtual ~Spelling() = default;

  /// One statement for a step that is no handover and that the module's profile can run. Empty if
  /// the language has none for it.
  virtual std::optional<std::string> statementFor(const SyncStep &step,
                                                  const Module &module) const = 0;
  /// The lines before and after statements that only one kind of core is to run.
  virtual std::optional<std::pair<std::string, std::string>> guardFor(CoreKind) const { return {}; }
  /// What the language calls an instruction. Empty if it has no word for it.
  virtual std::optional<std::string> nameOf(Opcode opcode, const Module &module) const = 0;
  /// The same for the set or the wait of a flag between cores, which may depend on its mode.
  virtual std::optional<std::string> nameInMode(Opcode opcode, uint8_t,
                                                const Module &module) const {
    return nameOf(opcode, module);
  }
  virtual FlagOwner ownerOfFlag(CodeIndex, const Module &) const { return FlagOwner::None; }
  /// The function that the source calls there, in a language whose calls become instructions.
  virtual std::optional<std::string> calleeAt(LocationId, const Module &) const { return {}; }
  /// The macro that the source uses there, in a language whose macros leave no locations.
  virtual std::optional<std::string> macroAt(LocationId, const Module &) const { return {}; }
  /// A message that speaks of the module as assembly does, in the words of this language.
  virtual std::string reword(llvm::StringRef text, const Module &) const { return text.str(); }
  /// Whether statements nest in braces, and lines have no meaning.
  virtual bool hasBlocks() const { return false; }
  /// Whether it has the modifiers of the instruction table, such as `.flag` and `unit=final`.
  virtual bool hasModifiers() const = 0;
  /// In order, as pieces of `text`, whose lines end in `\n`. None if the text cannot be read.
  virtual std::vector<SourceStatement> statementsIn(llvm::StringRef text) const = 0;
};

/// Whether the module's kernels are written in C++.
bool isFromCxx(const Module &module);

/// `in`, for the handles `in` and `in.1` that a front end makes of one variable.
llvm::StringRef variableOfHandle(llvm::StringRef name);

/// A statement for each part of the step. Empty if the profile or the language lacks one of them:
/// no other step is ever put in its place. `module` is the one that the step's model is in.
std::optional<std::vector<std::string>> spell(const SyncStep &step, const Module &module,
                                              const Spelling &spelling);

} // namespace ptovm
