// The state of one section while its LLVM IR is lowered, and the steps that every part takes.
//
// A register holds an integer extended by its sign, except that an `i1` is 0 or 1; a pointer as an
// address; and a float in its own type. A struct or a vector is a register for each of its parts.
#pragma once

#include "assembler/cxx/ir/compiled_file.h"
#include "assembler/cxx/lower/handles.h"
#include "assembler/cxx/lower/locator.h"
#include "assembler/cxx/lower/private_objects.h"

#include <llvm/IR/Instructions.h>

namespace ptovm::cxx {

/// What the kernels of a module share.
struct Translation {
  ModuleBuilder &builder;
  Locator locator{builder};
  /// The user's files choose their code by the macros of the core kinds.
  bool hasCoreGuards = false;
};

/// A scalar within a value of LLVM.
struct Part {
  llvm::Type *type;
  int64_t offset; ///< In bytes, when the value is in memory.
};

class Lowering {
public:
  Lowering(Translation &translation, CompiledFile &file, llvm::Function &function, CoreKind kind,
           llvm::ArrayRef<Parameter> parameters, LocationId start);

  Translation &translation;
  ModuleBuilder &builder;
  CompiledFile &file;
  llvm::Function &function;
  const llvm::DataLayout &layout;
  CoreKind kind;
  llvm::ArrayRef<Parameter> parameters;
  LocationId location; ///< Of what is emitted next.
  Handles handles{*this};
  PrivateObjects objects{*this};

  /// These throw an `Error` for a type that no register holds.
  std::vector<Part> partsOf(llvm::Type *type) const;
  ValueList valuesOf(const llvm::Value *value);
  Value valueOf(const llvm::Value *value) { return valuesOf(value).front(); }
  /// For a debugger: it emits and declares nothing. Empty if the code has no place for the value.
  std::optional<Value> findValue(const llvm::Value *value);
  /// A pointer as a register and a constant offset.
  Value addressOf(const llvm::Value *pointer);
  /// Whether it needs no code, since `valuesOf` finds it in its operand.
  bool isAlias(const llvm::Value *value) const;

  Value newRegister(llvm::StringRef name = "t");
  void emit(Opcode opcode, std::vector<Operand> operands,
            std::vector<AttributeValue> attributes = {});
  /// A register instruction. Without a type it works on 64-bit integers.
  void emitInto(Value result, Opcode opcode, ValueList operands,
                std::optional<ElementType> type = {}, std::vector<AttributeValue> attributes = {});
  /// The same, into a new register.
  Value compute(Opcode opcode, ValueList operands, std::optional<ElementType> type = {},
                std::vector<AttributeValue> attributes = {});
  Value compare(Comparison comparison, Value a, Value b, std::optional<ElementType> type = {});
  /// Runs `body` with a count from 0, until that reaches `rounds` or the body branches to its
  /// label. Returns the count.
  Value emitLoop(std::optional<Value> rounds, llvm::function_ref<void(Value, const Operand &)> body,
                 int64_t step = 1);
  /// An assertion that fails.
  void stopRun(std::string why);
  void move(Value result, Value source, llvm::Type *type);

  /// Gives the low `bits` of `source` the form in which registers hold such an integer.
  void narrowInto(Value result, Value source, unsigned bits);
  /// The number that such an integer is, read without a sign or with one.
  Value asUnsigned(Value value, unsigned bits);
  Value asSigned(Value value, unsigned bits);
  /// The bits of a number of any type, with zeros above them; and the way back.
  Value encodingOf(Value value, const llvm::Type *type);
  void decodeInto(Value result, Value encoding, const llvm::Type *type);

private:
  void addConstant(ValueList &values, const llvm::Constant *constant);

  llvm::DenseMap<const llvm::Value *, ValueList> registers_;
};

/// 64 for a pointer.
unsigned widthOf(const llvm::Type *type);
/// Empty for an integer of another width than 8, 16, 32 or 64.
std::optional<ElementType> integerType(unsigned bits, bool isSigned = true);
/// That of a float, a pointer or a signed integer.
std::optional<ElementType> elementTypeOf(const llvm::Type *type);

Value loadByte(Lowering &lowering, Value address, Value offset);
/// Of a string of C. A negative `most` sets no bound.
Value lengthOfText(Lowering &lowering, Value text, std::optional<Value> most = {});
/// Throws an `Error` if the symbol belongs to the heap, to exceptions or to streams.
void refuseHostFeature(llvm::StringRef symbol);

// Each lowers one family of instructions. The instruction's own registers get its result.
void lowerArithmetic(Lowering &lowering, const llvm::Instruction &instruction);
void lowerComparison(Lowering &lowering, const llvm::CmpInst &instruction);
void lowerCast(Lowering &lowering, const llvm::CastInst &instruction);
void lowerRearrangement(Lowering &lowering, const llvm::Instruction &instruction);
void lowerAddress(Lowering &lowering, const llvm::GetElementPtrInst &instruction);
void lowerAccess(Lowering &lowering, const llvm::Instruction &instruction);
void lowerBulkAccess(Lowering &lowering, const llvm::CallInst &call);
void lowerCall(Lowering &lowering, const llvm::CallInst &call);
void lowerLibraryCall(Lowering &lowering, const llvm::CallInst &call);
void lowerPrinting(Lowering &lowering, const llvm::CallInst &call);
void lowerMarker(Lowering &lowering, const llvm::CallInst &call);
/// All of the function, into the open section.
void lowerBody(Lowering &lowering);

} // namespace ptovm::cxx
