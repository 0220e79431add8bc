// How an instruction behaves, as far as code outside its own function must know. Each row of the
// table lists its traits, so that nothing has to guess them from an opcode or a name.
#pragma once

#include <cstdint>

namespace ptovm {

enum class Trait : uint8_t {
  // Control flow.
  Branch,     ///< May go to its label, in the same section or function.
  Call,       ///< Goes to its label, and comes back to the next instruction.
  Return,     ///< Goes back to the last call.
  Terminator, ///< Never goes on to the next instruction.

  // Memory.
  Load,       ///< Brings a value from the one place that it names, which another core may write.
  Store,      ///< Writes GM, other than by a returning atomic.
  ReadsCell,  ///< Reads one element of a tile.
  WritesCell, ///< Writes one element of a tile.
  ByAddress,  ///< Reaches UB, private memory or GM, as its address decides.
  Indexed,    ///< Reaches the places of a table in GM that its indices name.
  DropsCache, ///< Invalidates every line of the data cache.

  // Pipes, beyond the one in the row's own column.
  HoldsScalar, ///< The scalar unit issues nothing more until its queued work is complete.
  AllPipes,    ///< Is ordered with every pipe.
  Stages,      ///< Copies GM to GM through tiles, on mte2 and mte3.
  Combines,    ///< Combines the tiles that it stages, on v.
  PingPong,    ///< The vendor's library may split it in two, and so use two flag ids.
  Produces,    ///< Acts for the producer of a FIFO, on mte3 or fix.
  Consumes,    ///< Acts for the consumer of a FIFO, on mte2, mte1 or v.

  // Other cores.
  WaitsForCore, ///< Waits for a cross-core flag or a barrier.
  ReadsSignal,  ///< Its load is a signal read, whether or not a loop polls it.
  TestsSignal,  ///< Compares a signal with a value.

  // What becomes of a value that goes through it in each round of a loop.
  Copies,     ///< It stays as it is, but for its type.
  Undirected, ///< It settles, or goes back and forth, so it cannot count the rounds.
  Alternates, ///< It may turn a round's number into a slot, or one slot into the other.

  // Its operands.
  AnyShape, ///< Takes tiles whose shape is given at run time.
  Lanes,    ///< So does this, which works on the lanes that `count=` or the vector mask choose.

  // What it computes.
  Prints,
  SetsMode,     ///< Changes a mode register of the core, and nothing else.
  OneRow,       ///< A matrix product with a single row on the left.
  Extracts,     ///< Reads the part of its source that starts at `row` and `col`.
  Shuffles,     ///< Puts bits where the shapes of its operands do not tell, and does no arithmetic.
  RowBroadcast, ///< Combines each row of a tile with that row's value in a thin one.

  // What it costs the host, which `--limit work` counts.
  ByElement,         ///< There is no vector code for it.
  IntegersByElement, ///< There is vector code only for floats.
};

class TraitSet {
public:
  constexpr TraitSet() = default;
  constexpr TraitSet(Trait trait) : mask_(uint64_t{1} << static_cast<unsigned>(trait)) {}

  constexpr bool intersects(TraitSet other) const { return (mask_ & other.mask_) != 0; }

  friend constexpr TraitSet operator|(TraitSet left, TraitSet right) {
    left.mask_ |= right.mask_;
    return left;
  }

private:
  uint64_t mask_ = 0;
};

constexpr TraitSet operator|(Trait left, Trait right) { return TraitSet(left) | TraitSet(right); }

} // namespace ptovm
