#include "assembler/cxx/ir/declared_cores.h"

#include "assembler/cxx/ir/error.h"
#include "assembler/cxx/ir/markers.h"
#include "isa/support/format.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Module.h>

namespace ptovm::cxx {
namespace {

/// Each of Clang's annotations is the function, a text, a file, a line and the arguments.
std::optional<DeclaredCores> coresAnnotatedOn(const llvm::Function &kernel) {
  const llvm::GlobalVariable *table = kernel.getParent()->getNamedGlobal("llvm.global.annotations");
  if (!table)
    return std::nullopt;
  for (const llvm::Value *entry : table->getInitializer()->operands()) {
    const auto *fields = llvm::cast<llvm::Constant>(entry);
    const auto *arguments = llvm::dyn_cast<llvm::GlobalVariable>(fields->getOperand(4));
    llvm::StringRef text;
    if (fields->getOperand(0) != &kernel || !arguments ||
        !llvm::getConstantStringInfo(fields->getOperand(1), text) || text != "ptovm_cores")
      continue;
    const auto count = [&](unsigned position) {
      const auto *number = llvm::dyn_cast_or_null<llvm::ConstantInt>(
          arguments->getInitializer()->getAggregateElement(position));
      return number ? number->getSExtValue() : -1;
    };
    return DeclaredCores{count(0), count(1)};
  }
  return std::nullopt;
}

} // namespace

std::optional<DeclaredCores> coresDeclaredBy(llvm::Function &kernel) {
  std::optional<DeclaredCores> cores = coresAnnotatedOn(kernel);
  for (const llvm::CallInst *call : callsOf(Marker::Cores, kernel))
    cores = {constantArgument(*call, 0), constantArgument(*call, 1)};
  if (cores && (cores->cube < 0 || cores->cube > 1 || cores->vector < 0 ||
                cores->vector > 1 + cores->cube || cores->cube + cores->vector == 0))
    throw Error(formatText("no block has {} cube and {} vector cores", cores->cube, cores->vector),
                "a block has one core, or a cube core with one or two vector cores");
  return cores;
}

} // namespace ptovm::cxx
