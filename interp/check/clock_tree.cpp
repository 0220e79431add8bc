#include "interp/check/clock_tree.h"

namespace ptovm {
namespace {

using TreeNode = ClockTree::Node;
using TreeRef = ClockTree::NodeRef;

constexpr unsigned treeBits = 3;
constexpr size_t treeFanOut = size_t{1} << treeBits;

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
  auto branch = node ? llvm::makeIntrusiveRefCnt<TreeBranch>(static_cast<const TreeBranch &>(*node))
                     : llvm::makeIntrusiveRefCnt<TreeBranch>(height);
  TreeRef &child = branch->children[slotAt(height, core)];
  child = withClock(child.get(), height - 1, core, clock);
  return branch;
}

/// Returns one of the two where it covers the other, and else a new node that has no owner yet.
const TreeNode *joinNodes(const TreeNode *a, const TreeNode *b) {
  if (a == b || !b)
    return a;
  if (!a)
    return b;
  if (a->height == 0) {
    if (clockAt(*b).covers(clockAt(*a)))
      return b;
    if (clockAt(*a).covers(clockAt(*b)))
      return a;
    auto *leaf = new TreeLeaf(clockAt(*a));
    leaf->clock.join(clockAt(*b));
    return leaf;
  }
  std::array<const TreeNode *, treeFanOut> joined{};
  bool isA = true;
  bool isB = true;
  for (size_t slot = 0; slot < treeFanOut; ++slot) {
    joined[slot] = joinNodes(childOf(*a, slot).get(), childOf(*b, slot).get());
    isA &= joined[slot] == childOf(*a, slot).get();
    isB &= joined[slot] == childOf(*b, slot).get();
  }
  if (isA || isB)
    return isB ? b : a;
  auto *branch = new TreeBranch(a->height);
  std::ranges::copy(joined, branch->children.begin());
  return branch;
}

bool nodeCovers(const TreeNode *a, const TreeNode *b) {
  if (a == b || !b)
    return true;
  if (!a)
    return false;
  if (a->height == 0)
    return clockAt(*a).covers(clockAt(*b));
  for (size_t slot = 0; slot < treeFanOut; ++slot)
    if (!nodeCovers(childOf(*a, slot).get(), childOf(*b, slot).get()))
      return false;
  return true;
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
  root_ = joinNodes(own.get(), theirs.get());
}

} // namespace ptovm
