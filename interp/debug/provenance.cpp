#include "interp/debug/provenance.h"

#include "interp/engine/derivation.h"
#include "interp/engine/describe.h"
#include "isa/support/format.h"

namespace ptovm {
namespace {

constexpr size_t longestPath = 24;
/// The end of such a way is what the user asks for, and its middle is left out.
constexpr size_t longestWayOfNonFinite = 1000;

std::vector<std::string> describeWay(const Debugger &debugger, const Way &way) {
  std::vector<std::string> path;
  for (const Hop &hop : way.hops)
    if (!hop.text.empty())
      path.push_back(hop.times == 1 ? hop.text : formatText("{}, {} times", hop.text, hop.times));
  if (path.size() > longestPath) {
    constexpr ptrdiff_t kept = longestPath / 2;
    path[kept] = formatText("... {} ...", countOf(path.size() - longestPath + 1, "more step"));
    path.erase(path.begin() + kept + 1, path.end() - kept + 1);
  }
  if (way.isCut)
    path.emplace_back(debugger.isInterrupted() ? "(interrupted)" : "...");
  else if (way.start)
    path.push_back(describeUnwritten(debugger.machine(), *way.start));
  return path;
}

} // namespace

EventStamp presentOf(const History &history) { return {history.now().time().moves + 1, 0}; }

std::string describeUnwritten(const Machine &machine, const ByteHome &home) {
  if (const auto *reg = std::get_if<CoreRegister>(&home))
    return formatText("%{} has its value from the start", machine.module().registers[reg->reg]);
  const auto *byte = std::get_if<MemoryByte>(&home);
  if (!byte || !byte->buffer.isGm() || machine.memory().startsUndefined(byte->buffer))
    return "never written";
  return "the initial value of " + describeElements(machine, byte->buffer.address(byte->offset), 1);
}

Way followBack(History history, ByteHome home, Scalar value, EventStamp limit,
               llvm::function_ref<bool()> interrupted) {
  size_t hopsLeft = finitenessOf(value) == Finiteness::Finite ? longestPath : longestWayOfNonFinite;
  Way way;
  for (; hopsLeft > 0; --hopsLeft) {
    std::optional<Hop> hop = findLastWrite(history, home, limit, value, interrupted);
    if (!hop) {
      way.start = home;
      way.isCut = interrupted();
      return way;
    }
    const std::optional<ByteHome> source = hop->source;
    limit = hop->stamp;
    if (!way.hops.empty() && hop->isComputed && hop->text == way.hops.back().text)
      way.hops.back().times += hop->times;
    else
      way.hops.push_back(std::move(*hop));
    if (!source)
      return way;
    home = *source;
    // Checkpoints are close together only near the present, where the next search then starts.
    history.rewind(std::min(history.now().time(), Time{limit.move + 1, 0}));
  }
  way.isCut = true;
  return way;
}

Provenance traceProvenance(const Debugger &debugger, const Subject &subject) {
  const auto *window = std::get_if<Window>(&subject);
  const ByteHome home = window ? ByteHome(MemoryByte{window->buffer, window->byteOffset(0, 0)})
                               : ByteHome(std::get<CoreRegister>(subject));
  const History &history = debugger.history();
  const Scalar value = takeReading(debugger.machine(), subject).values.front();
  const auto interrupted = [&] { return debugger.isInterrupted(); };
  const Way way = followBack(history, home, value, presentOf(history), interrupted);

  Provenance provenance{describeWay(debugger, way), {}, {}};
  // A write that builds on the old value has it in its own path.
  const Hop *last = way.hops.empty() ? nullptr : &way.hops.front();
  const auto *source = last && last->source ? std::get_if<MemoryByte>(&*last->source) : nullptr;
  if (!last || !last->value || (source && source->buffer == window->buffer))
    return provenance;
  const std::optional<Hop> earlier = findLastWrite(history, home, last->stamp, value, interrupted);
  if (earlier && earlier->value != last->value) {
    provenance.overwritten =
        describeWay(debugger, followBack(history, home, *earlier->value, last->stamp, interrupted));
    provenance.overwrittenValue = earlier->value;
  }
  return provenance;
}

} // namespace ptovm
