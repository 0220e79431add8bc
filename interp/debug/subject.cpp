#include "interp/debug/subject.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace ptovm {
namespace {

using ElementBytes = std::array<std::byte, sizeof(uint64_t)>;

ElementBytes readElementBytes(const Machine &machine, const Window &window, int64_t offset) {
  ElementBytes bytes{};
  const auto size = static_cast<size_t>(bytesOf(window.type));
  if (window.buffer.isGm()) {
    const GlobalMemory &memory = machine.memory();
    if (memory.holds(window.buffer) && offset >= 0 && offset < memory.sizeOf(window.buffer))
      memory.read(window.buffer.address(offset), {bytes.data(), size});
    return bytes;
  }
  const auto held = machine.scratchBytes(window.buffer);
  if (offset >= 0 && static_cast<size_t>(offset) + size <= held.size())
    std::copy_n(held.begin() + offset, size, bytes.begin());
  return bytes;
}

Scalar decodeElement(const ElementBytes &bytes, const Window &window, int64_t row, int64_t col) {
  const int64_t nibble = bitsOf(window.type) == 4 ? window.offset(row, col) & 1 : 0;
  return loadElement(bytes.data(), nibble, window.type);
}

/// Adds the elements that would change if `bytes` were written to GM at `address`.
void compareWithGm(const Machine &machine, const Window &window, Divergence found,
                   GmAddress address, llvm::ArrayRef<std::byte> bytes,
                   std::vector<Divergence> &divergences) {
  const ByteRange held{address.offset(), address.offset() + static_cast<int64_t>(bytes.size())};
  if (Buffer(address) != window.buffer ||
      llvm::none_of(window.regions(), [&](const Region &r) { return r.bounds().overlaps(held); }))
    return;
  const int64_t size = bytesOf(window.type);
  for (int64_t row = 0; row < window.rows.count; ++row)
    for (int64_t col = 0; col < window.cols.count; ++col) {
      const int64_t offset = window.byteOffset(row, col);
      if (!held.overlaps({offset, offset + size}))
        continue;
      const bool adds = found.holder == Divergence::Holder::Addend;
      const ElementBytes before = adds ? ElementBytes{} : readElementBytes(machine, window, offset);
      ElementBytes after = before;
      for (int64_t at = std::max(offset, held.begin); at < std::min(offset + size, held.end); ++at)
        after[static_cast<size_t>(at - offset)] = bytes[static_cast<size_t>(at - held.begin)];
      found.address = window.buffer.address(offset);
      found.value = decodeElement(after, window, row, col);
      if (found.value != decodeElement(before, window, row, col))
        divergences.push_back(found);
    }
}

} // namespace

std::optional<Scalar> readRegister(const Machine &machine, CoreRegister subject) {
  if (!machine.module().registers.contains(subject.reg))
    return std::nullopt;
  const Frame &frame = machine.core(subject.core).frame;
  const size_t slot = indexOf(machine.program().slotOf(subject.reg));
  if (slot >= frame.registers.size())
    return std::nullopt;
  return Scalar{frame.registers[slot], frame.registerTypes[slot]};
}

Scalar readElement(const Machine &machine, const Window &window, int64_t row, int64_t col) {
  return decodeElement(readElementBytes(machine, window, window.byteOffset(row, col)), window, row,
                       col);
}

SavedArray arrayOf(const Machine &machine, const Window &window) {
  const auto [rows, cols] = window.extent();
  const auto bytes = std::make_shared<std::vector<std::byte>>(bytesOf(window.type, rows * cols));
  for (int64_t row = 0; row < rows; ++row)
    for (int64_t col = 0; col < cols; ++col)
      storeElement(bytes->data(), row * cols + col, readElement(machine, window, row, col));
  return {NpyHeader::naming(window.type, {rows, cols}),
          RawTensor::inHostMemory(*bytes, bytes).source};
}

std::vector<Divergence> findDivergences(const Machine &machine, const Window &window) {
  using Holder = Divergence::Holder;
  std::vector<Divergence> divergences;
  if (!window.buffer.isGm())
    return divergences;
  for (CoreId id : IdRange(machine.coreCount())) {
    const Core &core = machine.core(id);
    const auto compare = [&](Holder holder, GmAddress address, llvm::ArrayRef<std::byte> bytes) {
      compareWithGm(machine, window, {holder, id, {}, {}}, address, bytes, divergences);
    };
    for (GmAddress address : core.cache.sortedAddresses()) {
      const CacheLine &line = *core.cache.find(address);
      compare(line.dirty ? Holder::DirtyLine : Holder::CleanLine, address, line.bytes);
    }
    for (const PostedWrite &write : core.posted) {
      if (write.kind == PostedWrite::Kind::WriteBack) {
        compare(Holder::WriteBack, write.address, write.bytes);
        continue;
      }
      ElementBytes bytes{};
      storeElement(bytes.data(), 0, write.value);
      compare(write.kind == PostedWrite::Kind::Store ? Holder::Store : Holder::Addend,
              write.address, {bytes.data(), static_cast<size_t>(write.size())});
    }
  }
  return divergences;
}

Reading takeReading(const Machine &machine, const Subject &subject) {
  Reading reading;
  if (const auto *reg = std::get_if<CoreRegister>(&subject)) {
    reading.values.push_back(readRegister(machine, *reg).value_or(Scalar{}));
    return reading;
  }
  const auto &window = std::get<Window>(subject);
  for (int64_t row = 0; row < window.rows.count; ++row)
    for (int64_t col = 0; col < window.cols.count; ++col)
      reading.values.push_back(readElement(machine, window, row, col));
  for (const Divergence &divergence : findDivergences(machine, window))
    if (divergence.holder != Divergence::Holder::CleanLine)
      reading.divergent.emplace_back(divergence.address, divergence.value.bits);
  llvm::sort(reading.divergent);
  return reading;
}

} // namespace ptovm
