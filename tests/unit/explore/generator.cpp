#include "tests/unit/explore/generator.h"

#include "interp/state/random.h"
#include "isa/support/format.h"

#include <llvm/ADT/STLExtras.h>

#include <vector>

namespace ptovm::test {
namespace {

class ProgramGenerator {
public:
  ProgramGenerator(ProgramKind kind, Care care, uint64_t seed)
      : kind_(kind), isTerse_(care == Care::Low), random_(seed) {
    cores_.resize(isTerse_ ? pick<size_t>({1, 1, 1, 2, 2}) : pick<size_t>({1, 1, 2, 2, 2, 3}));
    onRanks_ = kind != ProgramKind::Scalar && cores_.size() > 1 && chance(30);
    care_ = isTerse_ ? pick<unsigned>({0, 20, 40}) : pick<unsigned>({10, 50, 80, 90, 95});
    scalarShare_ = kind == ProgramKind::Scalar ? 100 : pick<unsigned>({0, 30, 60, 90});
  }

  std::string generate(unsigned accesses) {
    text_ = formatText(".arch {}\n.{} {}\n", pick({"a2a3", "a2a3", "a5"}),
                       onRanks_ ? "ranks" : "blocks", cores_.size());
    text_ += ".global x, i32[40]\n.global seen, i64[2, 16]\n";
    if (kind_ != ProgramKind::Scalar)
      text_ += ".global source, i32[8] = iota(20, 1)\n.global signal, i32[1]\n"
               ".tile %a, vec, i32[1, 8]\n.tile %b, vec, i32[1, 8]\n";
    const unsigned launches = chance(12) ? 2 : 1;
    for (unsigned launch = 0; launch < launches; ++launch)
      generateKernel(launch, accesses / launches);
    return text_;
  }

private:
  struct CoreText {
    std::string code;
    std::string lastPipe = "s";
    bool loads = false;
  };

  bool chance(unsigned percent) { return random_.below(100) < percent; }
  template <typename T>
  T pick(std::initializer_list<T> values) {
    return values.begin()[random_.below(values.size())];
  }
  template <typename... Arguments>
  void emit(llvm::StringRef pattern, const Arguments &...arguments) {
    core_->code += "    " + formatText(pattern, arguments...) + "\n";
  }
  llvm::StringRef owner() const { return onRanks_ ? "@0" : ""; }

  void generateKernel(unsigned launch, unsigned accesses) {
    text_ += formatText(".kernel k{}\n.exit {}\n", launch,
                        chance(85) ? "flush" : pick({"keep", "discard"}));
    cores_.assign(cores_.size(), {});
    core_ = &cores_.front();
    for (unsigned count = 0; count < accesses; ++count) {
      if (CoreText *next = &cores_[random_.below(cores_.size())]; next != core_ && chance(70))
        handOver(*next);
      if (kind_ == ProgramKind::Signalling && chance(35))
        signalling();
      else if (chance(scalarShare_))
        scalarAccess();
      else
        pipedAccess();
    }
    for (size_t index = 0; index < cores_.size(); ++index) {
      core_ = &cores_[index];
      if (core_->loads)
        emit("stgm.bypass seen[{}, {}], %seen", launch, index);
      text_ += formatText(".core vector, {}={}\n{}{}", onRanks_ ? "rank" : "block", index,
                          core_->loads ? "    mov %seen, 0\n" : "", core_->code);
    }
  }

  /// Goes on with another core, often in good order.
  void handOver(CoreText &next) {
    if (kind_ == ProgramKind::Signalling && chance(70)) {
      moveTo("s");
      emit(pick({"tnotify.add signal[0]@{}, 1", "tnotify.set signal[0]@{}, 1"}),
           onRanks_ ? &next - cores_.data() : 0);
      core_ = &next;
      emit("twait.ge signal[0], {}", pick({1, 1, 1, 2}));
      return;
    }
    if (!onRanks_ && chance(care_)) {
      const bool drains = chance(50);
      for (CoreText &core : cores_) {
        core_ = &core;
        if (drains) {
          emit("syncall");
          continue;
        }
        emit("set_cross_core {}, 0, 3", core.lastPipe == "s" ? "mte3" : core.lastPipe);
        emit("wait_cross_core 0, 3");
      }
    }
    core_ = &next;
  }

  /// Often orders the next access after the core's last one.
  void moveTo(const std::string &pipe) {
    const std::string last = std::exchange(core_->lastPipe, pipe);
    if ((last == "s" && pipe == "s") || !chance(care_))
      return;
    if (chance(20)) {
      emit("pipe_barrier all");
    } else if (last == pipe) {
      emit("pipe_barrier {}", pipe);
    } else {
      emit("set_flag {}, {}, 2", last, pipe);
      emit("wait_flag {}, {}, 2", last, pipe);
    }
  }

  /// Word 8 shares a line with the first three but no DMA. On a2a3 a bypass store to it is dropped.
  unsigned pickWord() {
    return isTerse_ ? pick<unsigned>({0, 0, 0, 0, 1, 1, 32})
                    : pick<unsigned>({0, 0, 0, 1, 1, 2, 8, 32, 32, 33});
  }

  void show() {
    core_->loads = true;
    emit("mul %seen, %seen, 64");
    emit("add %seen, %seen, %v");
  }

  void scalarAccess() {
    moveTo("s");
    const unsigned word = pickWord();
    const std::string element = formatText("x[{}]{}", word, owner());
    const bool cached = chance(55);
    const bool stores =
        chance(55) && (kind_ != ProgramKind::Scalar || !llvm::is_contained(stored_, word));
    if (cached && chance(care_ / 2))
      emit("dcci {}", element);
    if (stores) {
      stored_.push_back(word);
      emit("stgm{} {}, {}", cached ? "" : ".bypass", element, stored_.size());
    } else {
      emit("ldgm{} %v, {}", cached ? "" : ".bypass", element);
      show();
    }
    if (cached && chance(stores ? care_ : care_ / 3))
      emit(chance(85) ? "dcci " + element : "dcci.entire");
    if (stores && chance(care_))
      emit(pick({"dsb.ddr", "dsb.ddr", "dsb.all"}));
  }

  void pipedAccess() {
    const char *tile = pick({"%a", "%a", "%b"});
    const std::string row = formatText("x[{}:+8]", pick({0, 0, 32}));
    switch (random_.below(10)) {
    case 0:
    case 1:
      moveTo("mte2");
      return emit("tload {}, {}", tile, chance(60) ? row + owner().str() : "source");
    case 2:
    case 3:
    case 4:
      moveTo("mte3");
      return emit("tstore {}{}, {}", row, owner(), tile);
    case 5:
      moveTo("v");
      return emit("texpands {}, {}", tile, 30 + random_.below(9));
    case 6:
      moveTo("v");
      return emit("tadds {}, {}, 1", tile, pick({"%a", "%b"}));
    case 7:
      moveTo("s");
      return emit("tsetval {}[0, {}], {}", tile, random_.below(2), 40 + random_.below(9));
    case 8:
      moveTo("s");
      emit("tgetval %v, {}[0, {}]", tile, random_.below(2));
      return show();
    default:
      moveTo("mte2");
      core_->lastPipe = "mte3";
      return emit("tput {}@0, source, {}", row, tile);
    }
  }

  void signalling() {
    moveTo("s");
    const std::string element = formatText("x[{}]{}", pick({0, 1, 32}), owner());
    switch (random_.below(6)) {
    case 0:
      return emit("st_atomic {}, 1", element);
    case 1:
      emit("ttest.ge %v, signal[0], 1");
      return show();
    case 2:
      emit("ldgm.bypass %v, {}", element);
      emit("cmp.ne %v, %v, 1");
      return emit("assert %v");
    default: {
      const size_t label = ++labels_;
      core_->code += formatText("poll{}:\n", label);
      const bool cached = chance(60);
      if (cached && chance(care_))
        emit("dcci {}", element);
      emit("ldgm{} %v, {}", cached ? "" : ".bypass", element);
      emit("beq %v, 0, poll{}", label);
      core_ = &cores_[random_.below(cores_.size())];
      return emit("stgm{} {}, 9", pick({"", ".bypass"}), element);
    }
    }
  }

  ProgramKind kind_;
  bool isTerse_;
  Random random_;
  bool onRanks_ = false;
  unsigned care_ = 0;        ///< How often, in percent, a step of a safe recipe is written.
  unsigned scalarShare_ = 0; ///< In percent.
  std::vector<CoreText> cores_;
  CoreText *core_ = nullptr;
  std::vector<unsigned> stored_;
  size_t labels_ = 0;
  std::string text_;
};

} // namespace

std::string generateProgram(ProgramKind kind, Care care, uint64_t seed, unsigned accesses) {
  return ProgramGenerator(kind, care, seed).generate(accesses);
}

} // namespace ptovm::test
