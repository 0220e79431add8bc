// The state of lowering one kernel, and the steps that the ops' handlers are made of.
#pragma once

#include "assembler/pto/lower/binding.h"
#include "assembler/pto/lower/locator.h"
#include "assembler/pto/lower/pipe_survey.h"
#include "assembler/pto/lower/roles.h"

#include <deque>
#include <map>

namespace ptovm::ir {

/// What the kernels of one file share.
struct Translation {
  Translation(const File &source, const Outline &functions, Locator &places, ModuleBuilder &output)
      : file(source), outline(functions), locator(places), builder(output) {}

  const File &file;
  const Outline &outline;
  Locator &locator;
  ModuleBuilder &builder;
  const PipeSurvey pipes{outline};
  /// Kernels reuse each other's registers, so that each keeps the names of its own source.
  llvm::StringMap<std::vector<RegisterId>> registers;
  /// By what tells the two ends of a FIFO that they belong together.
  llvm::StringMap<FifoId> fifos;
  std::deque<Type> inferredTypes;
  uint64_t loweredOps = 0;
};

/// The names of one function, or of one inlined call of it.
struct Frame {
  const Function *function = nullptr;
  std::vector<llvm::StringMap<Bindings>> scopes;
  std::map<int64_t, Channel> channels;
  std::map<int64_t, Binding> quantParameters; ///< The last that was set for each channel.
};

class Lowering {
public:
  Lowering(Translation &shared, const Function &function);

  Translation &translation;
  ModuleBuilder &builder;
  const Profile &profile;
  CoreKind core = CoreKind::Vector;
  std::vector<Frame> frames;
  unsigned loopDepth = 0;
  unsigned regionDepth = 0;
  uint8_t nextFifoFlag = 0;
  RoleFinder roles;

  /// Makes `op` the one that instructions and errors are attributed to.
  void moveTo(const Op &op);
  LocationId location() const { return location_; }
  [[noreturn]] void fail(std::string message, std::string help = {}) const;
  /// Warns at the current op, and goes on. `what` follows "the vendor's assembler refuses".
  void refuse(llvm::StringRef what, std::string help = {}) const;

  // Uses. Each is an `Error` if the value is undefined or of another kind.
  const Binding &lookUp(const Use &use) const;
  Bindings lookUp(llvm::ArrayRef<Use> uses) const;
  Value scalar(const Use &use) const;
  Value integer(const Use &use) const;
  TileId tile(const Use &use) const;
  View view(const Use &use) const;
  /// A view, or the address that a pointer holds.
  TensorRef tensor(const Use &use) const;
  const TileType &typeOf(TileId tile) const { return builder.module().tiles[tile].type; }
  /// Whether a tile operand can be rebound or reshaped after `op` has defined it.
  bool mayChange(const Op &op) const;

  // Definitions.
  void define(llvm::StringRef name, Bindings values);
  void defineResults(const Op &op, const Bindings &values);
  void defineResult(const Op &op, Binding value) { defineResults(op, {std::move(value)}); }
  /// The name of one of the current op's results, without `%`.
  llvm::StringRef resultName(size_t position = 0) const;
  RegisterId newRegister(llvm::StringRef name);
  /// A new address for the tile, clear of everything else in this kernel.
  int64_t place(const TileDecl &tile);

  /// Leaves out work for the other kind of core, where the function runs on both.
  void emit(Opcode opcode, std::vector<Operand> operands,
            std::vector<AttributeValue> attributes = {});
  /// Emits an instruction whose first operand is a new register, and returns that.
  Value compute(Opcode opcode, std::vector<Operand> sources,
                std::vector<AttributeValue> attributes = {});
  /// An operation on two integers or floats of `type`, done now if both are constants.
  Value arithmetic(Opcode opcode, Value left, Value right, ElementType type = ElementType::I64);
  Value compare(Comparison test, Value left, Value right, ElementType type = ElementType::I64);
  /// As `arithmetic` on 64-bit integers, for a step that must not take the result's name.
  Value step(Opcode opcode, Value left, Value right);
  Value scaled(Value value, int64_t factor);
  /// Converts a number to another type as C does.
  Value converted(Value value, ElementType from, ElementType to);
  void require(Value condition, std::string message);
  /// As `compare` and `require`, but the register does not take the result's name.
  void require(Comparison test, Value left, Value right, std::string message,
               ElementType type = ElementType::I64);

private:
  bool isForOtherCore(llvm::ArrayRef<Operand> operands) const;

  bool runsOnBothKinds_;
  bool isInStep_ = false;
  const Op *op_ = nullptr;
  LocationId location_{};
  llvm::StringMap<size_t> registersTaken_;
  std::array<int64_t, spaceCount> nextFree_{};
};

inline AttributeValue typeSuffix(ElementType type) { return wordAttribute<Attribute::Type>(type); }
inline Value integerValue(int64_t value) { return Value::ofInteger(value); }
/// A number as an operand holds it: a 64-bit integer or a double.
Value constantValue(Scalar number);
/// "a tile", "a pointer" and so on.
llvm::StringRef describe(const Type &type);

} // namespace ptovm::ir
