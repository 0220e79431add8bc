#include "isa/analysis/stored_words.h"

#include "isa/table/private_address.h"

#include <llvm/ADT/STLExtras.h>

namespace ptovm {
namespace {

constexpr size_t maxSpills = 64;
constexpr size_t maxWordsOfLoad = 64;

bool isPlainStore(const Instruction &instruction) {
  return instruction.opcode == Opcode::Stgm || instruction.opcode == Opcode::St;
}

} // namespace

StoredWords::StoredWords(const ControlFlow &flow, const AddressReach &reach, const Stretch &stretch)
    : module_(flow.module()), reach_(reach), variableCount_(variableCount(module_)) {
  for (const NodeId node : stretch.nodes) {
    const Instruction &instruction = flow.instructionOf(node);
    for (const auto &[position, operand] : llvm::enumerate(instruction.operands))
      if (const auto *tile = std::get_if<TileRef>(&operand);
          tile && writesTile(instruction, position) &&
          module_.tiles[tile->tile].type.space == Space::Vec)
        writtenTiles_.insert(tile->tile);
    if (!isPlainStore(instruction))
      continue;
    if (spills_.size() < maxSpills && !reach.isPrivate(instruction) && !spillOf(instruction))
      spills_.emplace_back(tensorOperandOf(instruction), addVariable());
    for (const Span &span : privateSpansOf(instruction))
      privateWords_.try_emplace(span, addVariable());
  }
}

llvm::SmallVector<StoredWords::Span, 1>
StoredWords::privateSpansOf(const Instruction &access) const {
  llvm::SmallVector<Span, 1> spans;
  if (!access.has(Trait::ByAddress))
    return spans;
  const std::optional<int64_t> fixed = fixedAddressOf(access);
  const int64_t bytes = bytesOf(module_.typeOf(*tensorOperandOf(access), access));
  for (const PrivateId object : reach_.of(access).objects) {
    const int64_t begin = privateAddress(object);
    spans.push_back(fixed ? Span{*fixed, *fixed + bytes}
                          : Span{begin, begin + module_.privates[object].bytes, bytes});
  }
  return spans;
}

std::optional<FlowVariable> StoredWords::spillOf(const Instruction &access) const {
  for (const auto &[place, variable] : spills_)
    if (*place == *tensorOperandOf(access))
      return variable;
  return std::nullopt;
}

FlowVariables StoredWords::writtenBy(const Instruction &instruction) const {
  FlowVariables variables;
  if (!isPlainStore(instruction))
    return variables;
  if (const std::optional<FlowVariable> spill = spillOf(instruction))
    variables.push_back(*spill);
  for (const Span &span : privateSpansOf(instruction))
    variables.push_back(privateWords_.at(span));
  return variables;
}

void StoredWords::addTilesUnder(const Instruction &load, FlowVariables &variables) const {
  const std::optional<int64_t> fixed = fixedAddressOf(load);
  for (const TileId id : writtenTiles_.getArrayRef().take_front(maxWordsOfLoad))
    if (const TileDecl &tile = module_.tiles[id];
        !fixed || !tile.address ||
        (*fixed >= *tile.address && *fixed < *tile.address + tile.totalBytes()))
      variables.push_back(contentsOf(module_, id));
}

FlowVariables StoredWords::readBy(const Instruction &instruction) const {
  FlowVariables variables;
  if (instruction.opcode == Opcode::St && !fixedAddressOf(instruction))
    for (const Span &span : privateSpansOf(instruction))
      variables.push_back(privateWords_.at(span));
  if (instruction.opcode != Opcode::Ldgm && instruction.opcode != Opcode::Ld)
    return variables;
  if (const std::optional<FlowVariable> spill = spillOf(instruction))
    variables.push_back(*spill);
  if (instruction.opcode == Opcode::Ld && reach_.of(instruction).ub)
    addTilesUnder(instruction, variables);
  for (const Span &read : privateSpansOf(instruction))
    for (auto word = privateWords_.lower_bound({privateAddress(nearestPrivate(read.begin))});
         word != privateWords_.end() && word->first.begin < read.end; ++word) {
      const Span &written = word->first;
      // Bytes may be part of anything.
      const bool isOtherArray = read.elementBytes > 1 && written.elementBytes > 1 &&
                                read.elementBytes != written.elementBytes;
      if (written.end > read.begin && !isOtherArray && variables.size() < maxWordsOfLoad)
        variables.push_back(word->second);
    }
  return variables;
}

} // namespace ptovm
