// Regions and the values that flow out of them, or round a loop.
#pragma once

#include "assembler/pto/lower/lowering.h"

namespace ptovm::ir {

inline constexpr llvm::StringLiteral terminatorNames =
    "return func.return scf.yield pto.yield scf.condition cf.br cf.cond_br";

/// A new register, handle or view that can take what `model` holds.
Binding placeFor(Lowering &lowering, const Binding &model, llvm::StringRef name);
void moveInto(Lowering &lowering, const Binding &target, const Binding &source);

/// Where several paths meet: each moves its values into the same registers, handles and views,
/// which are made when the first path arrives.
class Merge {
public:
  explicit Merge(llvm::ArrayRef<Definition> names);

  /// All at once, so that a value may also be one of the targets.
  void assign(Lowering &lowering, Bindings values);
  const Bindings &values() const { return targets_; }

private:
  std::vector<llvm::StringRef> names_;
  Bindings targets_;
  bool hasTargets_ = false;
};

/// What the end of a region does.
struct RegionExit {
  Merge *results = nullptr; ///< Null if nothing uses them.
  /// Where a false `scf.condition` goes.
  std::optional<LabelId> whenFalse;
};

/// Control falls out at the end. `arguments` are those of the region's first block.
void lowerRegion(Lowering &lowering, const Op &owner, size_t region, const Bindings &arguments,
                 const RegionExit &exit);

/// The body of a function, in a frame of its own.
void lowerBody(Lowering &lowering, const Function &function, const Bindings &arguments,
               Merge *results);

} // namespace ptovm::ir
