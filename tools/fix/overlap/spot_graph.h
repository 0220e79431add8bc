// What holds for the spots of a probe on every path through the program, whatever the sizes are.
#pragma once

#include "isa/module/split_spelling.h"
#include "tools/fix/overlap/probe_draft.h"

#include <llvm/ADT/BitVector.h>
#include <llvm/ADT/SmallVector.h>

#include <map>

namespace ptovm {

/// The spots before and after a loop.
struct Enclosure {
  SpotId before{};
  SpotId after{};

  bool operator==(const Enclosure &) const = default;
};

class SpotGraph {
public:
  /// `module` is the assembled probe. All must outlive the graph.
  SpotGraph(const Module &module, const Markers &markers, size_t spotCount,
            const SplitSpelling &spelling);

  /// The instructions that a spot has become.
  llvm::ArrayRef<CodeIndex> copiesOf(SpotId spot) const { return spots_[spot].copies; }

  /// Whether the instruction comes only after the spot, on the same kind of core, and the spot is
  /// in no loop that the instruction is not in.
  bool alwaysPrecedes(SpotId spot, CodeIndex instruction) const;
  /// The same, for a spot that is sure to come after the instruction.
  bool alwaysFollows(SpotId spot, CodeIndex instruction) const;

  /// Whether `first` and `second` take turns, and both lie in one block of the source. With an
  /// enclosure they must do so inside it. If so, a bit for each spot where their flag is in use.
  std::optional<llvm::BitVector> pair(SpotId first, SpotId second,
                                      std::optional<Enclosure> enclosure) const;
  /// The nearest enclosure in which the spot can come more than once.
  std::optional<Enclosure> enclose(SpotId spot) const;

private:
  struct Node {
    CodeIndex instruction{};
    CoreKind kind{};
    llvm::SmallVector<size_t, 2> successors;
    llvm::SmallVector<size_t, 2> predecessors;
    llvm::SmallVector<size_t, 2> loops; ///< Those that hold it, in ascending order.
  };
  struct TextPosition {
    FileId file{};
    size_t offset = 0;
  };
  struct Spot {
    std::vector<CodeIndex> copies;
    std::vector<size_t> nodes;
    /// Its own, and then that of each call around it, as long as that is its function's only one.
    std::vector<TextPosition> positions;
    /// The nodes that a path from an entry, and one to an exit, can reach without it.
    llvm::BitVector beforeIt;
    llvm::BitVector afterIt;
  };
  enum class Phase : uint8_t { Outside, Enclosed, Between };
  struct Move {
    SpotId spot{};
    Phase from{};
    Phase to{};
  };
  using Neighbours = llvm::SmallVector<size_t, 2> Node::*;

  void addSection(const Section &section, size_t &spareCopies);
  void addSpot(SpotId id);
  bool marks(size_t node, SpotId spot) const { return markers_[nodes_[node].instruction] == spot; }
  llvm::BitVector reach(llvm::ArrayRef<size_t> starts, Neighbours next, SpotId avoided) const;
  bool isUnavoidable(SpotId spot, CodeIndex instruction, const llvm::BitVector &avoiding) const;
  bool areInOneBlock(SpotId a, SpotId b) const;
  std::optional<llvm::BitVector> follow(llvm::ArrayRef<Move> moves) const;
  std::vector<SpotId> spotsAround(SpotId spot, TextPosition position, Insertion::Place side) const;
  std::optional<Enclosure> findEnclosure(SpotId spot) const;

  const Module &module_;
  const Markers &markers_;
  const SplitSpelling &spelling_;
  std::vector<Node> nodes_;
  std::vector<size_t> entries_;
  std::vector<size_t> exits_;
  size_t loopCount_ = 0;
  bool isWhole_ = true; ///< No call has been stepped over.
  IdVector<CodeIndex, llvm::SmallVector<size_t, 1>> nodesOf_;
  IdVector<SpotId, Spot> spots_;
  mutable std::map<SpotId, std::optional<Enclosure>> enclosures_;
};

} // namespace ptovm
