#include "tests/unit/explore/protocols.h"

#include "interp/state/random.h"
#include "isa/support/format.h"
#include "isa/support/ids.h"
#include "isa/support/words.h"

#include <llvm/ADT/STLFunctionalExtras.h>

#include <vector>

namespace ptovm::test {
namespace {

enum class Slip : uint8_t {
  None,
  LowThreshold,
  HighThreshold,
  NeverReset,
  Equality,
  GivesUp,
  WrongLine,
  NoWait,
  NoFence,
  NoClean,
  NoRefresh,
  ExtraSignal,
  ShortScan,
};
constexpr llvm::StringLiteral slipWords =
    "none low-threshold high-threshold never-reset equality gives-up wrong-line no-wait no-fence "
    "no-clean no-refresh extra-signal short-scan";

/// Writes one protocol. Each row of `data` and `flags` has its own line and bypass window.
class ProtocolWriter {
public:
  /// The slip happens at occasion number `occasion`, counted from 0.
  ProtocolWriter(uint64_t seed, Slip slip, uint64_t occasion)
      : random_(seed), slip_(slip), occasion_(occasion) {}

  std::string write();
  uint64_t occasions() const { return occasions_; }

private:
  int below(int limit) { return static_cast<int>(random_.below(static_cast<uint64_t>(limit))); }
  bool slips(Slip slip) { return slip == slip_ && occasions_++ == occasion_; }
  template <typename... Values>
  void line(const char *format, const Values &...values) {
    text_ += "    " + formatText(format, values...) + "\n";
  }
  std::string newLabel() { return formatText("L{}", labels_++); }
  void bind(const std::string &label) { text_ += label + ":\n"; }

  void core(int block, llvm::function_ref<void()> body);
  void send(int row, int value);
  void receive(int row, int value);
  void fence();
  void add(int flag);
  void set(int flag, int value);
  void look(const std::string &row);
  /// For the flag to reach `value`. `first` is what the wait of the first round asks for.
  void await(int flag, int value, int first);
  void awaitAll(int flag, int count, int value);

  void writeBarrier();
  void writeRing(int slots);
  void writeScan();
  void writeGather();

  Random random_;
  Slip slip_;
  uint64_t occasion_;
  uint64_t occasions_ = 0;
  std::string text_;
  std::string expectations_;
  int labels_ = 0;
  int cores_ = 0;
  int64_t received_ = 0;
  bool usesTWait_ = false;
  bool cachesData_ = false;
  bool cachesPolls_ = false;
  bool countsUp_ = false;
};

void ProtocolWriter::core(int block, llvm::function_ref<void()> body) {
  text_ += formatText(".core vector, block={}\n    mov %got, 0\n    mov %row, 0\n", block);
  // A core that starts late hides many a slip from the eager schedule.
  if (below(2) == 0)
    text_ += formatText(".for %idle, 0, {}\n    dsb.ub\n.endfor\n", 4 << below(4));
  received_ = 0;
  body();
  line("stgm.bypass out[{}, 0], %got", block);
  expectations_ += formatText(".expect out[{}, 0] == {}\n", block, received_);
}

void ProtocolWriter::send(int row, int value) {
  if (!cachesData_)
    return line("stgm.bypass data[{}, 0], {}", row, value);
  line("stgm data[{}, 0], {}", row, value);
  if (!slips(Slip::NoClean))
    line("dcci data[{}, 0]", row);
}

void ProtocolWriter::receive(int row, int value) {
  if (cachesData_ && !slips(Slip::NoRefresh))
    line("dcci data[{}, 0]", row);
  line("{} %v, data[{}, 0]", cachesData_ ? "ldgm" : "ldgm.bypass", row);
  line("mul %got, %got, 16");
  line("add %got, %got, %v");
  received_ = received_ * 16 + value;
}

void ProtocolWriter::fence() {
  if (!slips(Slip::NoFence))
    line("dsb.ddr");
}

void ProtocolWriter::add(int flag) {
  fence();
  for (int times = slips(Slip::ExtraSignal) ? 2 : 1; times > 0; --times)
    line("{} flags[{}, 0], 1", usesTWait_ ? "tnotify.add" : "st_atomic", flag);
}

void ProtocolWriter::set(int flag, int value) {
  if (countsUp_)
    return add(flag);
  fence();
  line("{} flags[{}, 0], {}", usesTWait_ ? "tnotify.set" : "stgm.bypass", flag,
       slips(Slip::ExtraSignal) ? value + 1 : value);
}

void ProtocolWriter::look(const std::string &row) {
  if (cachesPolls_) {
    line("mov %line, {}", slips(Slip::WrongLine) ? "7" : row);
    line("dcci flags[%line, 0]");
  }
  line("{} %f, flags[{}, 0]", cachesPolls_ ? "ldgm" : "ldgm.bypass", row);
}

void ProtocolWriter::await(int flag, int value, int first) {
  const int shape = below(4);
  if (slips(Slip::NoWait))
    return;
  if (slips(Slip::LowThreshold))
    --value;
  if (slips(Slip::HighThreshold))
    ++value;
  if (value > first && slips(Slip::NeverReset))
    value = first;
  const bool isEquality = slips(Slip::Equality);
  const bool givesUp = slips(Slip::GivesUp);
  if (usesTWait_ && !givesUp && shape > 0)
    return line("twait.{} flags[{}, 0], {}", isEquality ? "eq" : "ge", flag, value);

  const auto test = [&] {
    if (usesTWait_)
      return line("ttest.{} %ok, flags[{}, 0], {}", isEquality ? "eq" : "ge", flag, value);
    if (shape == 3 && !cachesPolls_) {
      line("mov %row, {}", flag);
      line("call look");
    } else {
      look(std::to_string(flag));
    }
    line("cmp.{} %ok, %f, {}", isEquality ? "eq" : "ge", value);
  };
  const std::string again = newLabel();
  const std::string done = newLabel();
  if (givesUp)
    line("mov %tries, 2");
  if (shape % 2 == 1)
    test();
  bind(again);
  if (shape % 2 == 0)
    test();
  line("bne %ok, 0, {}", done);
  if (givesUp) {
    line("sub %tries, %tries, 1");
    line("beq %tries, 0, {}", done);
  }
  if (shape % 2 == 1)
    test();
  line("jmp {}", again);
  bind(done);
}

void ProtocolWriter::awaitAll(int flag, int count, int value) {
  const int shape = below(4);
  if (slips(Slip::NoWait))
    return;
  if (count > 1 && slips(Slip::ShortScan))
    --count;
  if (value > 1 && slips(Slip::NeverReset))
    value = 1;
  const char *comparison = slips(Slip::Equality) ? "eq" : "ge";
  if (usesTWait_)
    return line("twait.{} flags[{}:+{}, 0], {}", comparison, flag, count, value);

  const std::string again = newLabel();
  const auto test = [&] {
    look("%k");
    line("cmp.{} %ok, %f, {}", comparison, value);
  };
  if (shape == 0) {
    line("mov %k, {}", flag);
    bind(again);
    test();
    line("add %k, %k, %ok");
    return line("blt %k, {}, {}", flag + count, again);
  }
  bind(again);
  line("mov %all, {}", shape == 1 ? 0 : 1);
  text_ += formatText(".for %k, {}, {}\n", flag, flag + count);
  test();
  if (shape == 3)
    line("beq %ok, 0, {}", again);
  else
    line("{} %all, %all, %ok", shape == 1 ? "add" : "and");
  text_ += ".endfor\n";
  if (shape != 3)
    line("blt %all, {}, {}", shape == 1 && !slips(Slip::LowThreshold) ? count : 1, again);
}

// Each core passes a value to its neighbour in each round, through two rows in turn.
void ProtocolWriter::writeBarrier() {
  const int rounds = cores_ == 2 ? 2 + below(2) : 1 + below(2);
  for (int block = 0; block < cores_; ++block) {
    core(block, [&] {
      const int next = (block + 1) % cores_;
      for (int round = 1; round <= rounds; ++round) {
        send(round % 2 * cores_ + block, round * cores_ + block);
        add(0);
        await(0, round * cores_, cores_);
        receive(round % 2 * cores_ + next, round * cores_ + next);
      }
    });
  }
}

// A chain of rings, in which each core but the last produces for the next.
void ProtocolWriter::writeRing(int slots) {
  const int items = slots + 1;
  for (int block = 0; block < cores_; ++block) {
    core(block, [&] {
      for (int item = 1; item <= items; ++item) {
        if (const int ring = block - 1; block > 0) {
          await(2 * ring, item, 1);
          receive(ring * slots + item % slots, ring * items + item);
          if (item <= items - slots)
            set(2 * ring + 1, item);
        }
        if (const int ring = block; block + 1 < cores_) {
          if (item > slots)
            await(2 * ring + 1, item - slots, 1);
          send(ring * slots + item % slots, ring * items + item);
          set(2 * ring, item);
        }
      }
    });
  }
}

// Core 0 takes a value from each of the others, which have a flag each.
void ProtocolWriter::writeScan() {
  const int rounds = 1 + below(2);
  for (int block = 0; block < cores_; ++block) {
    core(block, [&] {
      for (int round = 1; round <= rounds; ++round) {
        if (block > 0) {
          send((round - 1) * cores_ + block, round * cores_ + block);
          set(block, round);
          continue;
        }
        awaitAll(1, cores_ - 1, round);
        for (int sender = 1; sender < cores_; ++sender)
          receive((round - 1) * cores_ + sender, round * cores_ + sender);
      }
    });
  }
}

// The same with one counter. A slip of the threshold leaves room for a late sender.
void ProtocolWriter::writeGather() {
  core(0, [&] {
    await(0, cores_ - 1, cores_ - 1);
    for (int sender = 1 + below(2) % (cores_ - 1); sender < cores_; ++sender)
      receive(sender, sender);
  });
  for (int block = 1; block < cores_; ++block) {
    core(block, [&] {
      send(block, block);
      add(0);
    });
  }
}

std::string ProtocolWriter::write() {
  cores_ = 2 + below(4) % 3;
  usesTWait_ = below(5) < 2;
  cachesData_ = below(3) == 0;
  cachesPolls_ = below(3) == 0;
  countsUp_ = below(2) == 0;
  const bool expects = below(2) == 0;
  text_ = formatText(".blocks {}\n.global data, i32[8,32]\n.global flags, i32[8,32]\n"
                     ".global out, i32[4,32]\n"
                     ".func look\n    ldgm.bypass %f, flags[%row, 0]\n.endfunc\n",
                     cores_);
  switch (below(5)) {
  case 0:
    writeBarrier();
    break;
  case 1:
    writeRing(2);
    break;
  case 2:
    writeRing(1);
    break;
  case 3:
    writeScan();
    break;
  default:
    writeGather();
  }
  return expects ? text_ + expectations_ : text_;
}

} // namespace

Protocol generateProtocol(uint64_t seed) {
  Random random(~seed);
  while (random.below(4) != 0) {
    const auto slip = static_cast<Slip>(1 + random.below(indexOf(Slip::ShortScan)));
    ProtocolWriter counter(seed, slip, UINT64_MAX);
    counter.write();
    if (counter.occasions() > 0)
      return {ProtocolWriter(seed, slip, random.below(counter.occasions())).write(),
              wordAt(slipWords, indexOf(slip)).str()};
  }
  return {ProtocolWriter(seed, Slip::None, UINT64_MAX).write(), ""};
}

} // namespace ptovm::test
