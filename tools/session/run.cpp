#include "tools/session/run.h"

#include "interp/debug/wrong_elements.h"
#include "interp/io/print_stream.h"
#include "interp/run/conclusion.h"
#include "interp/state/fault.h"
#include "isa/diag/refusal.h"

namespace ptovm {
namespace {

/// The one under which the findings were met. Those of another schedule come first.
ScheduleSpec scheduleOf(const Diagnostics &findings, const ScheduleSpec &own) {
  if (findings.empty() || findings.front().replay.empty())
    return own;
  return llvm::cantFail(parseReplayToken(findings.front().replay));
}

void simulateAndJudge(const PreparedRun &prepared, const RunListener &listener, Observers observers,
                      RunResult &result) {
  Simulation &simulation = result.simulation;
  try {
    simulation.run(observers, [&] {
      listener.onProgress(&simulation.machine());
      return true;
    });
    listener.onProgress(nullptr);
    Conclusion conclusion =
        concludeRun(simulation, {[&](const Machine &ended) { return prepared.compare(ended); },
                                 [&] { listener.onProgress(nullptr); }});
    if (listener.wantsOrigins)
      explainWrongElements(conclusion.findings, prepared.program(), prepared.options(),
                           scheduleOf(conclusion.findings, prepared.options().schedule));
    result.findings = std::move(conclusion.findings);
    result.assumed = std::move(conclusion.assumed);
  } catch (const Cancelled &) {
    result.findings = simulation.findingsAsMet();
    result.findings.push_back(Cancelled::finding());
    result.assumed = simulation.assumptions();
    result.wasCancelled = true;
  }
}

std::optional<std::string> commandToReproduce(const RunRequest &request, const RunResult &result) {
  if (!result.findings.empty() && !result.findings.front().reproduce.empty())
    return result.findings.front().reproduce;
  const ScheduleSpec &schedule = request.run.schedule;
  if (result.verdict() != Verdict::Error || schedule.kind != ScheduleSpec::Kind::Seeded)
    return std::nullopt;
  return request.commandToRepeat({"--seed", std::to_string(schedule.seed)});
}

void deliver(const PreparedRun &prepared, Recording &recording, RunResult &result) {
  try {
    result.shown = prepared.readShows(result.machine());
  } catch (const Fault &fault) { // The run did not grow a pointer parameter that far.
    if (result.machine().status() == Machine::Status::Finished)
      result.findings.emplace_back(fault.code, "--show: " + fault.message);
  }
  OutputBatch files(prepared.surroundings());
  prepared.saveOutputs(files, result.machine());
  try {
    result.recorded = recording.finish(files, result.machine(), result.findings);
  } catch (const Cancelled &) {
    result.findings.push_back(Cancelled::finding());
    result.wasCancelled = true;
    return;
  }
  prepared.requireUnchangedFiles(); // Showing and saving read them too.
  files.commit();
}

} // namespace

RunResult runPrepared(const PreparedRun &prepared, const RunListener &listener) {
  PrintStream printer(listener.onPrint, prepared.mostOutputBytes());
  std::vector<Observer *> observers;
  if (listener.onPrint)
    observers = printer.observersFor(prepared.module());
  Recording recording(prepared);
  recording.startTiming(prepared.program());
  if (Observer *recorder = recording.observer())
    observers.push_back(recorder);

  RunResult result{Simulation(prepared.program(), prepared.options(), observers)};
  simulateAndJudge(prepared, listener, observers, result);
  prepared.phrasebook().reword(result.findings);
  prepared.request().addCommandsToRepeat(result.findings);
  prepared.requireUnchangedFiles();
  if (result.verdict() == Verdict::Invalid)
    throw Refusal(std::move(result.findings), prepared.module().sources);
  if (!result.wasCancelled)
    deliver(prepared, recording, result);
  result.expectationCount = prepared.expectationCount();
  result.hasUnsavedOutputs =
      !prepared.request().outputs.empty() && result.machine().status() != Machine::Status::Finished;
  result.reproduce = commandToReproduce(prepared.request(), result);
  return result;
}

} // namespace ptovm
