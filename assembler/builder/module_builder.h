// What a front end makes its module with. It declares, emits and calls `finish`; mistakes gather as
// diagnostics, so no call fails and one run reports many.
//
// Any text is a valid name. Registers, tiles, views, events and FIFOs share the `%` namespace, and
// a declaration whose name is taken there gets a numbered one (`x.1`) instead. Kernels, functions
// and globals each have a namespace of their own, in which the verifier refuses a repeat.
#pragma once

#include "assembler/builder/assembly.h"
#include "assembler/builder/mnemonic.h"
#include "assembler/builder/symbols.h"

namespace ptovm {

enum class LabelId : uint32_t {};

/// Bytes of its line that a location keeps.
inline constexpr size_t longestKeptLine = 500;

class ModuleBuilder {
public:
  explicit ModuleBuilder(const AssemblyOptions &options);
  /// Goes on from a finished module, whose ids and code stay as they are.
  ModuleBuilder(const AssemblyOptions &options, Module module);

  /// Code joins the module only in `finish`.
  const Module &module() const { return module_; }
  const Symbols &symbols() const { return symbols_; }
  const AssemblyOptions &options() const { return options_; }

  // What the program asks for. An option that overrides it wins.
  void setProduct(Product product);
  void setRanks(uint32_t ranks);
  void setBlocks(uint32_t blocks);
  void setLooseShapes() { module_.looseShapes = true; }
  void setUnboundedScratch() { module_.unboundedScratch = true; }

  FileId addFile(std::string path, std::string text, Language language = Language::Assembly);
  /// Keeps only the start of a very long `lineText`.
  LocationId addLocation(SourceLocation location);
  void report(Diagnostic diagnostic);
  void error(LocationId location, std::string message, std::string help = {});
  bool hasErrors() const { return !diagnostics_.empty(); }
  /// So many that a front end should stop.
  bool hasTooManyErrors() const;

  RegisterId addRegister(llvm::StringRef name);
  /// Spares the register the error for being read but never written.
  void assumeWritten(RegisterId reg) { assumedWritten_.push_back(reg); }
  GlobalId addGlobal(Global global);
  /// At its `address`, or a handle if it has none.
  TileId addTile(TileDecl tile);
  /// `finish` gives it the lowest address that is clear of all other tiles.
  TileId addPlacedTile(TileDecl tile);
  ViewId addView(ViewDecl view);
  EventId addEvent(EventDecl event);
  FifoId addFifo(FifoDecl fifo);
  /// Private objects have a namespace of their own, in which a repeated name gets a number.
  PrivateId addPrivate(PrivateDecl object);
  /// For contents that hold the address of a later object.
  PrivateDecl &privateObject(PrivateId id) { return module_.privates[id]; }
  /// It holds from `begin` up to `end`. `finish` drops it if no code lies between them.
  void addVariable(std::string name, ElementType type, bool isPointer,
                   std::variant<Value, PrivateId> home, LabelId begin, LabelId end);
  void addConstant(Constant constant) { module_.constants.push_back(std::move(constant)); }
  void addExpectation(Expectation expectation);
  void expectFinding(ExpectedFinding finding) { module_.expectedFindings.push_back(finding); }
  void allow(Code code) { module_.allowed.push_back(code); }

  /// Without sections: `beginSection` adds them.
  KernelId addKernel(Kernel kernel) { return module_.kernels.add(std::move(kernel)); }
  Kernel &kernel(KernelId id) { return module_.kernels[id]; }
  /// With no call, every kernel but the entries is launched, in order.
  void addLaunch(KernelId kernel) { module_.launches.push_back(kernel); }

  // Bodies nest: instructions go to the one begun last. `section`'s code range is ignored.
  void beginSection(KernelId kernel, Section section);
  /// Binds `entry`, which calls may have named before.
  void beginFunction(std::string name, LabelId entry);
  /// Appends a `halt` or a `ret` at `location`, unless the body can end only in one already.
  void endBody(LocationId location);

  LabelId newLabel();
  /// For code that the module had at the start.
  LabelId labelAt(CodeIndex index);
  /// To the next instruction of the open body. A name, unique in that body, is kept for debuggers.
  void bind(LabelId label, llvm::StringRef name = {});
  /// Makes `label` stand for wherever `other` is bound.
  void equate(LabelId label, LabelId other);
  /// The operand that names a label.
  static Operand target(LabelId label) { return static_cast<CodeIndex>(label); }

  /// Takes the first form that the operands fit. An optional one may be left out or `Absent`.
  /// Attributes come in any order.
  void emit(Opcode opcode, std::vector<Operand> operands, LocationId location,
            std::vector<AttributeValue> attributes = {});

  /// Lays out the code, places the tiles and verifies. Diagnostics come in source order.
  Assembly finish() &&;

private:
  struct Body {
    std::optional<KernelId> kernel; ///< Empty for a function.
    Section section;
    std::string name;
    std::vector<Instruction> code;
    std::vector<Label> labels; ///< Their targets count from the body's start.
    bool endsInLabel = false;
    CodeIndex begin{};
  };

  struct LabelState {
    std::optional<size_t> body;
    std::optional<uint32_t> offset; ///< In the body, or else in the module.
    std::optional<LabelId> sameAs;
  };

  template <typename Id, typename Declaration>
  Id declare(IdVector<Id, Declaration> &table, Declaration declaration);
  void addMissingSections();
  void layOutCode();
  void appendBody(Body &body);
  void resolveLabels(CodeIndex first);
  std::optional<CodeIndex> placeOf(LabelId label) const;
  void resolveVariables();

  AssemblyOptions options_;
  Module module_;
  Symbols symbols_;
  Diagnostics diagnostics_;
  std::vector<Body> bodies_;
  std::vector<size_t> openBodies_;
  IdVector<LabelId, LabelState> labels_;
  std::vector<TileId> tilesToPlace_;
  std::vector<Variable> variables_; ///< Their ranges hold labels.
  std::vector<RegisterId> assumedWritten_;
};

} // namespace ptovm
