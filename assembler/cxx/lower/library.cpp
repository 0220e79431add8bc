// Calls of the C library and of the C++ runtime: the few that run, and why the others do not.
#include "assembler/cxx/ir/assertions.h"
#include "assembler/cxx/ir/markers.h"
#include "assembler/cxx/lower/lowering.h"
#include "isa/support/format.h"
#include "isa/support/text.h"

#include <llvm/Demangle/Demangle.h>

namespace ptovm::cxx {
namespace {

/// The difference of the first bytes that differ. Without a `length`, a zero byte ends both.
void lowerByteComparison(Lowering &lowering, const llvm::CallInst &call,
                         std::optional<Value> length) {
  const Value result = lowering.valueOf(&call);
  const Value left = lowering.valueOf(call.getArgOperand(0));
  const Value right = lowering.valueOf(call.getArgOperand(1));
  const Value zero = Value::ofInteger(0);
  lowering.emitInto(result, Opcode::Mov, {zero});
  lowering.emitLoop(length, [&](Value at, const Operand &end) {
    const Value byte = loadByte(lowering, left, at);
    lowering.emitInto(result, Opcode::Sub, {byte, loadByte(lowering, right, at)});
    lowering.emit(Opcode::Bne, {result, zero, end});
    if (!length)
      lowering.emit(Opcode::Beq, {byte, zero, end});
  });
}

bool startsWithAny(llvm::StringRef name, std::initializer_list<llvm::StringRef> starts) {
  return llvm::any_of(starts, [&](llvm::StringRef start) { return name.starts_with(start); });
}

/// Without its parameters.
std::string plainNameOf(llvm::StringRef symbol) {
  const std::string name = llvm::demangle(symbol);
  return name.substr(0, name.find('('));
}

} // namespace

void refuseHostFeature(llvm::StringRef symbol) {
  if (startsWithAny(symbol, {"_Znw", "_Zna", "_Zdl", "_Zda"}) ||
      findWord("malloc calloc realloc aligned_alloc posix_memalign free", symbol))
    throw Error("a kernel has no heap, so it cannot use new, delete, malloc or the containers that "
                "need them",
                "use an array of a fixed size, or pass the kernel a buffer in GM");
  if (findWord("__cxa_allocate_exception __cxa_throw __cxa_rethrow", symbol))
    throw Error("a kernel cannot throw an exception", "stop it with assert or trap()");
  if (startsWithAny(symbol, {"_ZNSo", "_ZNSi", "_ZStls", "_ZStrs", "_ZSt16__ostream_insert"}) ||
      findWord("_ZSt4cout _ZSt4cerr _ZSt4clog _ZSt3cin stdout stderr stdin fprintf fputs fopen",
               symbol))
    throw Error("a kernel has no streams or files", "print with printf");
}

Value lengthOfText(Lowering &lowering, Value text, std::optional<Value> most) {
  return lowering.emitLoop(most, [&](Value at, const Operand &end) {
    lowering.emit(Opcode::Beq, {loadByte(lowering, text, at), Value::ofInteger(0), end});
  });
}

void lowerLibraryCall(Lowering &lowering, const llvm::CallInst &call) {
  const llvm::StringRef name = call.getCalledFunction()->getName();
  const auto is = [&](llvm::StringRef names, unsigned arguments) {
    return findWord(names, name) && call.arg_size() == arguments && !call.getType()->isVoidTy();
  };
  if (findWord("printf puts putchar", name) && !call.arg_empty())
    return lowerPrinting(lowering, call);
  if (is("strlen", 1))
    return lowering.emitInto(lowering.valueOf(&call), Opcode::Mov,
                             {lengthOfText(lowering, lowering.valueOf(call.getArgOperand(0)))});
  if (is("strcmp", 2))
    return lowerByteComparison(lowering, call, std::nullopt);
  if (is("memcmp", 3))
    return lowerByteComparison(lowering, call, lowering.valueOf(call.getArgOperand(2)));
  // A launch ends without destroying its static variables.
  if (name == "__cxa_atexit")
    return;
  if (name == assertionFailure && !call.arg_empty())
    return lowering.stopRun(validText(textArgument(call, 0).str()));
  refuseHostFeature(name);
  if (startsWithAny(plainNameOf(name), {"std::__throw_", "std::__glibcxx_assert_fail"}) ||
      findWord("abort std::terminate __cxa_pure_virtual", plainNameOf(name)))
    return lowering.stopRun(plainNameOf(name) + " was called");
  throw Error(
      formatText("{} has no body in this file, so a kernel cannot call it", llvm::demangle(name)));
}

} // namespace ptovm::cxx
