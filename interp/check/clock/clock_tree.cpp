#include "interp/check/clock/clock_tree.h"

#include <llvm/ADT/Hashing.h>

#include <vector>

namespace ptovm {
namespace {

using TreeNode = ClockTree::Node;
using TreeRef = ClockTree::NodeRef;

constexpr unsigned treeBits = 3;
constexpr size_t treeFanOut = size_t{1} << treeBits;

constexpr size_t rememberedJoins = size_t{1} << 16;
/// Up to 64 cores, a join is quicker than looking it up.
constexpr unsigned minRememberingHeight = 3;

struct TreeLeaf : TreeNode {
  explicit TreeLeaf(CoreClock clock) : TreeNode(0), clock(std::move(clock)) {}
  CoreClock clock;
};

struct TreeBranch : TreeNode {
  using TreeNode::TreeNode;
  std::array<TreeRef, treeFanOut> children;
};

const CoreClock &clockAt(const TreeNode &node) { return static_cast<const TreeLeaf &>(node).clock; }
const TreeRef &childOf(const TreeNode &node, size_t slot) {
  return static_cast<const TreeBranch &>(node).children[slot];
}
size_t slotAt(unsigned height, CoreId core) {
  return indexOf(core) >> (treeBits * (height - 1)) & (treeFanOut - 1);
}
bool reaches(unsigned height, CoreId core) { return indexOf(core) >> (treeBits * height) == 0; }

TreeRef liftedTo(TreeRef node, unsigned height) {
  while (node && node->height < height) {
    auto parent = llvm::makeIntrusiveRefCnt<TreeBranch>(node->height + 1);
    parent->children[0] = std::move(node);
    node = std::move(parent);
  }
  return node;
}

TreeRef withClock(const TreeNode *node, unsigned height, CoreId core, const CoreClock &clock) {
  if (height == 0) {
    auto leaf = llvm::makeIntrusiveRefCnt<TreeLeaf>(clock);
    if (node)
      leaf->clock.join(clockAt(*node));
    return leaf;
  }
  auto branch = llvm::makeIntrusiveRefCnt<TreeBranch>(height);
  if (node) {
    branch->children = static_cast<const TreeBranch &>(*node).children;
    branch->noteCovers(*node);
  }
  TreeRef &child = branch->children[slotAt(height, core)];
  child = withClock(child.get(), height - 1, core, clock);
  return branch;
}

bool nodeCovers(const TreeNode *a, const TreeNode *b) {
  if (a == b || !b)
    return true;
  if (!a)
    return false;
  if (a->height == 0)
    return clockAt(*a).covers(clockAt(*b));
  if (a->isKnownToCover(*b))
    return true;
  for (size_t slot = 0; slot < treeFanOut; ++slot)
    if (!nodeCovers(childOf(*a, slot).get(), childOf(*b, slot).get()))
      return false;
  a->noteCovers(*b);
  return true;
}

TreeRef joinNodes(const TreeNode *a, const TreeNode *b, bool remembers);

/// Neither covers the other.
TreeRef joinBranches(const TreeNode *a, const TreeNode *b, bool remembers) {
  auto branch = llvm::makeIntrusiveRefCnt<TreeBranch>(a->height);
  for (size_t slot = 0; slot < treeFanOut; ++slot)
    branch->children[slot] = joinNodes(childOf(*a, slot).get(), childOf(*b, slot).get(), remembers);
  branch->noteCovers(*a);
  branch->noteCovers(*b);
  return branch;
}

/// The cores of a rank do the same joins one after another, on trees that differ in few nodes.
/// Remembering recent results makes those cheap, and lets the new trees share nodes too.
TreeRef joinRemembering(const TreeNode *a, const TreeNode *b) {
  struct Join {
    TreeRef a; ///< Holding the nodes keeps their addresses from being reused.
    TreeRef b;
    TreeRef result;
  };
  thread_local std::vector<Join> recent(rememberedJoins);
  Join &slot = recent[llvm::hash_combine(a, b) % rememberedJoins];
  if (slot.a.get() != a || slot.b.get() != b)
    slot = {a, b, joinBranches(a, b, true)};
  return slot.result;
}

/// Returns one of the two where it covers the other.
TreeRef joinNodes(const TreeNode *a, const TreeNode *b, bool remembers) {
  if (nodeCovers(b, a))
    return b;
  if (nodeCovers(a, b))
    return a;
  if (a->height > 0)
    return remembers ? joinRemembering(a, b) : joinBranches(a, b, false);
  auto leaf = llvm::makeIntrusiveRefCnt<TreeLeaf>(clockAt(*a));
  leaf->clock.join(clockAt(*b));
  return leaf;
}

void visitClocks(const TreeNode *node, size_t position,
                 llvm::function_ref<void(CoreId, const CoreClock &)> visit) {
  if (!node)
    return;
  if (node->height == 0)
    return visit(static_cast<CoreId>(position), clockAt(*node));
  for (size_t slot = 0; slot < treeFanOut; ++slot)
    visitClocks(childOf(*node, slot).get(), position << treeBits | slot, visit);
}

unsigned heightOf(const TreeRef &node) { return node ? node->height : 0; }

} // namespace

ClockTree::Node::Node(unsigned height) : height(height) {
  static std::atomic<uint64_t> made = 0;
  serial_ = made.fetch_add(1, std::memory_order_relaxed) + 1;
}

bool ClockTree::Node::isKnownToCover(const Node &other) const {
  return covered_[0].load(std::memory_order_relaxed) == other.serial_ ||
         covered_[1].load(std::memory_order_relaxed) == other.serial_;
}

void ClockTree::Node::noteCovers(const Node &other) const {
  covered_[1].store(covered_[0].load(std::memory_order_relaxed), std::memory_order_relaxed);
  covered_[0].store(other.serial_, std::memory_order_relaxed);
}

const CoreClock *ClockTree::find(CoreId core) const {
  const Node *node = root_.get();
  if (!node || !reaches(node->height, core))
    return nullptr;
  while (node && node->height > 0)
    node = childOf(*node, slotAt(node->height, core)).get();
  return node ? &clockAt(*node) : nullptr;
}

bool ClockTree::covers(const ClockTree &other) const {
  const unsigned height = std::max(heightOf(root_), heightOf(other.root_));
  return nodeCovers(liftedTo(root_, height).get(), liftedTo(other.root_, height).get());
}

void ClockTree::forEach(llvm::function_ref<void(CoreId, const CoreClock &)> visit) const {
  visitClocks(root_.get(), 0, visit);
}

void ClockTree::join(CoreId core, const CoreClock &clock) {
  if (const CoreClock *known = find(core); known && known->covers(clock))
    return;
  unsigned height = heightOf(root_);
  while (!reaches(height, core))
    ++height;
  root_ = withClock(liftedTo(root_, height).get(), height, core, clock);
}

void ClockTree::join(const ClockTree &other) {
  if (root_ == other.root_ || !other.root_)
    return;
  const unsigned height = std::max(heightOf(root_), heightOf(other.root_));
  const NodeRef own = liftedTo(root_, height);
  const NodeRef theirs = liftedTo(other.root_, height);
  root_ = joinNodes(own.get(), theirs.get(), height >= minRememberingHeight);
}

} // namespace ptovm
