#include "interp/debug/debugger.h"
#include "tests/unit/support/programs.h"

#include <doctest/doctest.h>

#include <random>

namespace ptovm::test {
namespace {

constexpr std::array<llvm::StringLiteral, 4> steppedPrograms{
    // Polling, a missing fence, and cached stores of two cores to one line.
    R"(.blocks 3
       .global box, i32[16]
       .global tally, i32[16]
       .core vector, block=0
         .for %i, 0, 5
           stgm tally[0], %i
           stgm.bypass box[1], %i
         .endfor
         stgm.bypass box[0], 1
       .core vector
       poll:
         ldgm.bypass %ready, box[0]
         bne %ready, 1, poll
         ldgm.bypass %data, box[1]
         stgm tally[%block], %data
         dcci tally[0]
         dsb.ddr)",
    // Chunks through ping and pong, and signals between ranks.
    R"(.ranks 3
       .global from, i32[20,24] = iota(%rank, 3)
       .global to, i32[20,24]
       .global here, i32[1]
       .tile %a, vec, i32[8,16]
       .tile %b, vec, i32[8,16]
         add %peer, %rank, 1
         rem %peer, %peer, %ranks
         tput to@%peer, from, %a, %b
         pipe_barrier all
         dsb.ddr
         tnotify.add here[0]@%peer, 1
         twait.ge here[0], 1
         tload %a, to[0, 0]
         tgetval %first, %a[0, 0])",
    // Two launches, a barrier of all cores, a call, and a race between pipes.
    R"(.blocks 2
       .global x, f32[2,64] = 1
       .tile %t, vec, f32[1,64]
       .func double
         tadd %t, %t, %t
         ret
       .endfunc
       .kernel first
         tload %t, x[%block, 0]
         syncall
         call double
         tstore x[%block, 0], %t
       .kernel second
         ldgm %v, x[0, 0]
         print "{}", %v)",
    // Turns longer than a quantum, and a loop that only registers keep going.
    R"(.blocks 2
       .global sums, i64[2,16]
       .core vector, block=0
         mov %sum, 0
         .for %i, 0, 1500
           add %sum, %sum, %i
         .endfor
         stgm sums[0, 0], %sum
       .core vector, block=1
       idle:
         jmp idle)",
};

struct Fingerprint {
  Digest state;
  uint64_t instructions = 0;
  std::string findings;

  bool operator==(const Fingerprint &) const = default;
};

Fingerprint fingerprintOf(const Simulation &simulation) {
  Hasher hasher;
  simulation.machine().hash(hasher);
  if (simulation.checker())
    simulation.checker()->hash(hasher);
  return {hasher.finish(), simulation.machine().instructionCount(), renderFindings(simulation)};
}

Fingerprint fingerprintOf(const Debugger &debugger) {
  return fingerprintOf(debugger.now().simulation());
}

Narrator silentNarrator() {
  return {CoreId{}, [](llvm::StringRef) {}};
}

/// Variant 0 is the REPL's own policy, 1 is eager, 2 lazy, and the others are seeds.
RunOptions optionsOfVariant(uint64_t variant) {
  RunOptions options;
  if (variant >= 2)
    options.schedule = {variant == 2 ? ScheduleSpec::Kind::Lazy : ScheduleSpec::Kind::Seeded,
                        variant};
  return options;
}

Debugger makeDebugger(llvm::StringRef source, uint64_t variant) {
  return {compileText(source), optionsOfVariant(variant), variant != 0, nullptr};
}

void forEachSteppedCase(llvm::function_ref<void(llvm::StringRef, uint64_t)> check) {
  for (llvm::StringRef source : steppedPrograms)
    for (uint64_t variant = 0; variant < 7; ++variant) {
      INFO("variant ", variant, " of ", source.str());
      check(source, variant);
    }
}

} // namespace

TEST_CASE("N steps, back K and K steps give the identical state") {
  forEachSteppedCase([](llvm::StringRef source, uint64_t variant) {
    std::mt19937_64 random(variant);
    Debugger debugger = makeDebugger(source, variant);
    debugger.setCurrentCore(
        static_cast<CoreId>(random() % indexOf(debugger.machine().coreCount())));
    Narrator narrator = silentNarrator();

    // Single steps give the states that a run of steps, and going back, must meet.
    std::vector<Fingerprint> states{fingerprintOf(debugger)};
    while (states.size() < 80 && !debugger.now().isOver()) {
      debugger.step(1, narrator);
      states.push_back(fingerprintOf(debugger));
    }
    REQUIRE(states.size() > 8);
    for (int round = 0; round < 8; ++round) {
      const uint64_t steps = 1 + random() % (states.size() - 1);
      const uint64_t undone = 1 + random() % steps;
      INFO(steps, " steps, back ", undone);
      debugger.rewind({});
      debugger.step(steps, narrator);
      CHECK(fingerprintOf(debugger) == states[steps]);
      debugger.back(undone);
      CHECK(fingerprintOf(debugger) == states[steps - undone]);
      debugger.step(undone, narrator);
      CHECK(fingerprintOf(debugger) == states[steps]);
    }
  });
}

TEST_CASE("back undoes any mixture of steps, choices and changes of core") {
  forEachSteppedCase([](llvm::StringRef source, uint64_t variant) {
    std::mt19937_64 random(variant);
    Debugger debugger = makeDebugger(source, variant);
    Narrator narrator = silentNarrator();
    std::vector<Fingerprint> states;
    while (states.size() < 40 && !debugger.now().isOver()) {
      states.push_back(fingerprintOf(debugger));
      const std::vector<Action> actions = debugger.machine().listActions();
      const Action action = actions.empty() ? Action{} : actions[random() % actions.size()];
      debugger.setCurrentCore(action.core);
      if (action.kind == Action::Kind::Issue)
        debugger.step(1, narrator);
      else
        debugger.choose(action, narrator);
    }
    for (; !states.empty(); states.pop_back()) {
      CHECK(debugger.back(1) == Stop::Done);
      CHECK(fingerprintOf(debugger) == states.back());
    }
    CHECK(debugger.back(1) == Stop::Start);
  });
}

TEST_CASE("steps retrace a continue that was gone back into") {
  forEachSteppedCase([](llvm::StringRef source, uint64_t variant) {
    Debugger debugger = makeDebugger(source, variant);
    Narrator narrator = silentNarrator();
    while (debugger.resume({}, narrator) != Stop::Over) {
    }
    const Fingerprint end = fingerprintOf(debugger);
    debugger.back(2);
    CHECK(fingerprintOf(debugger) != end);
    debugger.step(2, narrator);
    CHECK(fingerprintOf(debugger) == end);
  });
}

TEST_CASE("a stepped run under a named schedule ends as an undisturbed one does") {
  forEachSteppedCase([](llvm::StringRef source, uint64_t variant) {
    if (variant == 0)
      return;
    Debugger debugger = makeDebugger(source, variant);
    Narrator narrator = silentNarrator();
    while (debugger.step(1000, narrator) != Stop::Over) {
    }
    const std::optional<Simulation> ended = debugger.now().ended();
    CHECK(fingerprintOf(ended ? *ended : debugger.now().simulation()) ==
          fingerprintOf(runText(source, optionsOfVariant(variant))));
  });
}

TEST_CASE("checkpoints stay few after millions of steps, and going back is still exact") {
  Debugger debugger = makeDebugger(R"(mov %n, 0
                                      again:
                                      add %n, %n, 1
                                      blt %n, 5000000, again
                                      assert 0)",
                                   0);
  Narrator narrator = silentNarrator();
  REQUIRE(debugger.resume({}, narrator) == Stop::Over);
  CHECK(debugger.machine().instructionCount() == 10'000'002);
  CHECK(debugger.history().checkpointCount() < 32);
  CHECK(debugger.history().log().size() == 1);

  debugger.back(100'001);
  CHECK(debugger.machine().instructionCount() == 9'900'001);
  const CoreRegister counter{CoreId{}, RegisterId{specialRegisterCount}};
  CHECK(readRegister(debugger.machine(), counter)->integer() == 4'950'000);
  CHECK(debugger.history().checkpointCount() < 32);
}

} // namespace ptovm::test
