#include "assembler/builder/finishing.h"

#include "isa/module/operands.h"
#include "isa/module/verifier.h"
#include "isa/support/format.h"
#include "isa/support/suggest.h"

#include <llvm/Support/MathExtras.h>

#include <algorithm>
#include <map>

namespace ptovm {
namespace {

/// The stretches of one buffer that no tile covers.
class FreeBytes {
public:
  explicit FreeBytes(int64_t capacity) : gaps_{{0, capacity}} {}

  void take(int64_t begin, int64_t end) {
    for (auto gap = gaps_.lower_bound(end); gap != gaps_.begin();) {
      const auto [first, last] = *--gap;
      if (last <= begin)
        break;
      gap = gaps_.erase(gap);
      if (last > end)
        gap = gaps_.emplace(end, last).first;
      if (first < begin)
        gaps_.emplace(first, begin);
    }
  }

  std::optional<int64_t> find(int64_t bytes, int64_t alignment) {
    for (auto gap = gaps_.begin(); gap != gaps_.end();) {
      const int64_t begin = llvm::divideCeilSigned(gap->first, alignment) * alignment;
      if (begin + bytes <= gap->second)
        return begin;
      // All tiles of a buffer have one alignment, so none can ever start in such a gap.
      gap = begin >= gap->second ? gaps_.erase(gap) : std::next(gap);
    }
    return std::nullopt;
  }

  int64_t largest() const {
    int64_t bytes = 0;
    for (auto [first, last] : gaps_)
      bytes = std::max(bytes, last - first);
    return bytes;
  }

private:
  std::map<int64_t, int64_t> gaps_;
};

int64_t reservedBytes(const Module &module, Space space) {
  return space == Space::Vec ? module.profile().reservedVecBytes : 0;
}

void checkSizeLimits(Assembly &assembly, const AssemblyLimits &limits) {
  const Module &module = assembly.module;
  for (const Global &global : module.globals)
    if (const int64_t bytes = bytesOf(global.type, global.elementCount());
        static_cast<uint64_t>(bytes) > limits.tensorBytes)
      assembly.diagnostics.push_back(
          limitExceeded(limits, &AssemblyLimits::tensorBytes,
                        formatText("{} is too large: its size, {} bytes,", global.name, bytes))
              .at(global.location));
  const bool isMixed = std::ranges::any_of(module.kernels, [](const Kernel &kernel) {
    return kernel.runsOn(CoreKind::Cube) && kernel.runsOn(CoreKind::Vector);
  });
  const uint64_t cores = uint64_t{module.ranks} * module.blocks * (isMixed ? 3 : 1);
  if (cores > limits.cores)
    assembly.diagnostics.push_back(
        limitExceeded(limits, &AssemblyLimits::cores, formatText("a machine of {} cores", cores)));
}

void putInSourceOrder(Diagnostics &diagnostics, const SourceMap &sources) {
  std::multimap<std::vector<uint32_t>, Diagnostic> ordered;
  for (Diagnostic &diagnostic : diagnostics) {
    std::vector<uint32_t> lines;
    if (!diagnostic.sites.empty())
      for (std::optional id = diagnostic.sites[0].location; id; id = sources.locations[*id].parent)
        lines.push_back(sources.locations[*id].line);
    std::ranges::reverse(lines);
    const auto [first, last] = ordered.equal_range(lines);
    if (std::none_of(first, last,
                     [&](const auto &entry) { return entry.second.message == diagnostic.message; }))
      ordered.emplace(std::move(lines), std::move(diagnostic));
  }
  const bool stoppedEarly = diagnostics.size() >= maxReportedErrors;
  diagnostics.clear();
  for (auto &entry : ordered)
    if (diagnostics.size() < maxReportedErrors)
      diagnostics.push_back(std::move(entry.second));
  if (stoppedEarly && diagnostics.size() > 1)
    diagnostics.emplace_back(Code::Assembly, "too many errors; there may be more");
}

} // namespace

void placeTiles(Module &module, llvm::ArrayRef<TileId> tiles, Diagnostics &diagnostics) {
  std::vector<FreeBytes> buffers;
  for (Space space : IdRange(Space{spaceCount}))
    buffers.emplace_back(module.capacity(space) - reservedBytes(module, space));
  for (const TileDecl &tile : module.tiles)
    if (tile.address && tile.hasSaneSize() && *tile.address < unboundedScratchBytes)
      buffers[indexOf(tile.type.space)].take(*tile.address, *tile.address + tile.totalBytes());
  for (TileId id : tiles) {
    TileDecl &tile = module.tiles[id];
    const Space space = tile.type.space;
    // The verifier explains these two.
    if (!tile.hasSaneSize() || module.capacity(space) == 0)
      continue;
    FreeBytes &buffer = buffers[indexOf(space)];
    tile.address = buffer.find(tile.totalBytes(), tile.alignment());
    if (tile.address) {
      buffer.take(*tile.address, *tile.address + tile.totalBytes());
    } else if (diagnostics.size() < maxReportedErrors) {
      const int64_t reserved = reservedBytes(module, space);
      diagnostics
          .emplace_back(Code::Assembly,
                        formatText("%{} does not fit in {}: it needs {} bytes, and the largest "
                                   "free stretch has {} of the {} on {}",
                                   tile.name, nameOf(space), tile.totalBytes(), buffer.largest(),
                                   module.capacity(space), module.profile().name))
          .at(tile.location)
          .withHelp(reserved == 0 ? "at= lets tiles share bytes"
                                  : formatText("at= lets tiles share bytes, or use the last {}, "
                                               "which are otherwise reserved",
                                               reserved));
    }
  }
}

void reportUnwrittenRegisters(const Module &module, CodeIndex first,
                              llvm::ArrayRef<RegisterId> assumedWritten, Diagnostics &diagnostics) {
  IdVector<RegisterId, uint8_t> written(module.registers.size());
  std::fill_n(written.begin(), specialRegisterCount, 1);
  for (RegisterId reg : assumedWritten)
    written[reg] = 1;
  for (const Kernel &kernel : module.kernels)
    for (const Parameter &parameter : kernel.parameters)
      written[parameter.reg] = 1;
  for (const Instruction &instruction : module.code)
    for (size_t position = 0; position < instruction.operands.size(); ++position)
      if (const auto *value = std::get_if<Value>(&instruction.operands[position]);
          value && instruction.operandForm().at(position).kind == OperandKind::Out)
        written[*value->reg] = 1;

  IdVector<RegisterId, uint8_t> settled = written;
  for (CodeIndex index : IdRange(first, module.code.nextId())) {
    const Instruction &instruction = module.code[index];
    auto checkRead = [&](const Value &value) {
      if (!value.reg || settled[*value.reg] != 0 || diagnostics.size() >= maxReportedErrors)
        return;
      settled[*value.reg] = 1;
      Suggester near(module.registers[*value.reg]);
      for (RegisterId other : IdRange(module.registers.nextId()))
        if (written[other] != 0)
          near.consider(module.registers[other]);
      diagnostics
          .emplace_back(Code::Assembly, formatText("register %{} is read but never written{}",
                                                   module.registers[*value.reg], near.hint("%")))
          .at(instruction.location);
    };
    for (const Operand &operand : instruction.operands)
      forEachValue(operand, checkRead);
    for (const AttributeValue &attribute : instruction.attributes)
      forEachValue(attribute.value, checkRead);
  }
}

void admit(Assembly &assembly, const AssemblyOptions &options) {
  Module &module = assembly.module;
  module.arch = options.arch.value_or(module.arch);
  module.ranks = options.ranks.value_or(module.ranks);
  module.blocks = options.blocks.value_or(module.blocks);
  for (Kernel &kernel : module.kernels)
    kernel.sync = options.sync.value_or(kernel.sync);
  const Diagnostics refusals = verify(module);
  assembly.diagnostics.insert(assembly.diagnostics.end(), refusals.begin(), refusals.end());
  if (refusals.empty())
    checkSizeLimits(assembly, options.limits);
  putInSourceOrder(assembly.diagnostics, module.sources);
}

} // namespace ptovm
