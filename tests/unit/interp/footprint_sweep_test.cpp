// Holds every pipe instruction to the footprint that it shows the checker. Each instruction that a
// golden program completes is run twice more, apart from the machine: once on a copy of its memory,
// and once with every byte changed that the footprint does not name as read.
#include "interp/semantics/execution.h"
#include "tests/unit/support/paths.h"
#include "tests/unit/support/programs.h"
#include "tools/golden/golden_suite.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <map>
#include <set>

namespace ptovm {
namespace {

using MemoryImage = std::map<Buffer, std::vector<std::byte>>;

/// The rank's tensors, and the core's scratchpads with those of the other cores that `touched`
/// names.
MemoryImage imageOf(const Machine &machine, const Core &core, const Footprint &touched) {
  // Room for an instruction that runs past its last tile.
  constexpr size_t margin = 512;
  MemoryImage image;
  auto add = [&](Buffer buffer) {
    std::vector<std::byte> &bytes = image[buffer];
    if (buffer.isGm()) {
      bytes.resize(static_cast<size_t>(machine.memory().sizeOf(buffer)));
      machine.memory().read(buffer.address(0), bytes);
    } else {
      bytes = machine.core(buffer.core()).scratchpad(buffer.space()).bytes().vec();
      bytes.resize(bytes.size() + margin);
    }
  };
  for (GlobalId tensor : IdRange(machine.module().globals.nextId()))
    add({core.rank, tensor});
  for (Space space : IdRange(Space{spaceCount}))
    add({core.id, space});
  for (const Access &access : touched.accesses)
    if (!image.contains(access.buffer))
      add(access.buffer);
  return image;
}

/// One run of an instruction on an image of memory.
class ImageRun final : Storage {
public:
  ImageRun(const Machine &machine, const Work &work, MemoryImage start)
      : image(std::move(start)), memory_(machine.memory()) {
    for (const auto &[buffer, bytes] : image)
      if (buffer.isGm())
        memory_.write(buffer.address(0), bytes);
    Execution execution(machine.module(), work, *this, &footprint);
    execute(execution);
    for (auto &[buffer, bytes] : image)
      if (buffer.isGm())
        memory_.read(buffer.address(0), bytes);
  }

  MemoryImage image;
  Footprint footprint;
  std::string results;

private:
  std::byte *scratch(Buffer buffer, int64_t size) override {
    std::vector<std::byte> &bytes = image[buffer];
    // Only an index that the first run overwrote can reach beyond what that run needed.
    if (static_cast<size_t>(size) > bytes.size())
      throw Fault(Code::OutOfBounds, "outside the image");
    return bytes.data();
  }
  CoreId owner() const override { return {}; }
  VectorRegisters &vectorRegisters() override { return vectorRegisters_; }
  GlobalMemory &globalMemory() override { return memory_; }
  void noteGmAccess(Buffer /*buffer*/, ByteRange /*range*/, bool /*written*/) override {}
  void setRegister(RegisterId /*reg*/, Scalar value) override { results += toString(value) + " "; }
  void print(std::string line) override { results += line; }

  GlobalMemory memory_;
  VectorRegisters vectorRegisters_;
};

/// Copies from one image to another the bytes of the accesses that `wanted` picks.
void copyAccessed(MemoryImage &to, const MemoryImage &from, const Footprint &footprint,
                  bool (*wanted)(const Access &)) {
  for (const Access &access : footprint.accesses)
    if (wanted(access))
      access.region.forEachRun([&](ByteRange run) {
        std::copy_n(from.at(access.buffer).begin() + run.begin, run.size(),
                    to.at(access.buffer).begin() + run.begin);
      });
}

bool changesBytes(const Access &access) { return isWrite(access.kind); }

bool definesBytes(const Access &access) {
  return isWrite(access.kind) && access.kind != AccessKind::Clobber;
}

/// Writing half of a byte keeps the other half.
bool needsBytes(const Access &access) {
  return !isWrite(access.kind) || access.kind == AccessKind::Accumulate || bitsOf(access.type) < 8;
}

void checkFootprint(const Machine &machine, const Work &work, const MemoryImage &before,
                    const ImageRun &plain) {
  MemoryImage allowed = before;
  copyAccessed(allowed, plain.image, plain.footprint, changesBytes);
  CHECK_MESSAGE((allowed == plain.image), "it changed a byte outside its footprint");

  MemoryImage garbled = before;
  for (auto &[buffer, bytes] : garbled)
    for (std::byte &byte : bytes)
      byte ^= std::byte{0x5B};
  copyAccessed(garbled, before, plain.footprint, needsBytes);
  const ImageRun other(machine, work, garbled);
  copyAccessed(garbled, plain.image, plain.footprint, definesBytes);
  CHECK_MESSAGE((garbled == other.image && plain.results == other.results),
                "it depends on a byte outside its footprint, or does not write all that it claims");
}

class FootprintSweep final : public Observer {
public:
  void sweep(const std::string &path, Arch arch) {
    Assembly assembly =
        assemble(test::contentsOf(path), path,
                 {.product = Product{arch}, .includeFolders = {test::sourcePath("stdlib")}});
    if (!assembly.ok() || assembly.module.launches.empty())
      return;
    INFO(path, " on ", assembly.module.profile().name.str());
    seen_.clear();
    Observer *self = this;
    Simulation(std::make_shared<const Program>(std::move(assembly.module)), {.check = false}, self)
        .run(self);
  }

  void observe(const Machine &machine, const Event &happening) override {
    const auto *completed = std::get_if<event::Completed>(&happening);
    if (!completed || !completed->op.work)
      return;
    const Work &work = *completed->op.work;
    const Opcode opcode = work.instruction->opcode;
    if (!seen_.emplace(completed->op.instruction, opcode).second)
      return;
    const MemoryImage before =
        imageOf(machine, machine.core(completed->core), completed->footprint);
    std::optional<ImageRun> plain;
    try {
      plain.emplace(machine, work, before);
    } catch (const Fault &) {
      return; // It has overwritten its own indices or divisors.
    }
    INFO(infoOf(opcode).mnemonic.str());
    checkFootprint(machine, work, before, *plain);
    covered.insert(opcode);
  }

  std::set<Opcode> covered;

private:
  std::set<std::pair<CodeIndex, Opcode>> seen_;
};

TEST_CASE("no pipe instruction changes or depends on a byte outside its footprint") {
  FootprintSweep sweep;
  for (const std::string &path : findGoldenTests({test::sourcePath("tests/golden/isa")}))
    for (Arch arch : {Arch::A2A3, Arch::A5})
      sweep.sweep(path, arch);
  std::string missing;
  for (const OpcodeInfo &info : allOpcodes())
    if (info.instructionClass == InstructionClass::Work && !sweep.covered.contains(info.opcode))
      missing += " " + info.mnemonic.str();
  CHECK_MESSAGE(missing.empty(), "no golden program runs", missing);
}

} // namespace
} // namespace ptovm
