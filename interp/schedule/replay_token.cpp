// Version 1 is `v1-eager`, `v1-lazy`, `v1-seed-N`, or `v1-` and actions joined by dots. An action
// is its core's number and a letter: `0i` issues (`0i3` three times), `0c5` completes and `0l5`
// lands issue number 5, and `0e` with a hexadecimal address evicts that line.
//
// Version 2 is `v2-slow-CORE`, then one of `-writes`, `-lazy` and `-turns`, then `-after-N` and
// `-tries-N` where they apply.
//
// Version 3 is `v3-` and actions. Unlike those of version 1, they count the steps of SYNC rows.
#include "interp/schedule/schedule.h"
#include "isa/support/format.h"

#include <llvm/ADT/StringExtras.h>

namespace ptovm {
namespace {

constexpr llvm::StringLiteral actionLetters = "icle";
constexpr std::array<llvm::StringLiteral, 4> lagSuffixes{"", "-writes", "-lazy", "-turns"};
constexpr uint64_t maxReplayedActions = uint64_t{1} << 24;

bool parseActions(llvm::StringRef word, std::vector<Action> &actions) {
  uint32_t core = 0;
  if (word.consumeInteger(10, core) || word.empty() || !actionLetters.contains(word.front()))
    return false;
  Action action{static_cast<Action::Kind>(actionLetters.find(word.front())), CoreId{core}};
  word = word.drop_front();
  const bool isIssue = action.kind == Action::Kind::Issue;
  const bool isEviction = action.kind == Action::Kind::Evict;
  uint64_t number = 1;
  if (!(isIssue && word.empty()) && word.getAsInteger(isEviction ? 16 : 10, number))
    return false;
  if (isEviction)
    action.line = GmAddress(static_cast<int64_t>(number));
  else if (!isIssue)
    action.id = IssueId{number};
  const uint64_t repeats = isIssue ? number : 1;
  if (repeats > maxReplayedActions - actions.size())
    return false;
  actions.insert(actions.end(), repeats, action);
  return true;
}

std::optional<SlowCore> parseSlowCore(llvm::StringRef text) {
  uint32_t core = 0;
  if (!text.consume_front("slow-") || text.consumeInteger(10, core))
    return std::nullopt;
  SlowCore slow{CoreId{core}};
  for (const SlowCore::Lag lag : {SlowCore::Lag::Writes, SlowCore::Lag::Lazy, SlowCore::Lag::Turns})
    if (slow.lag == SlowCore::Lag::Steps && text.consume_front(lagSuffixes[indexOf(lag)]))
      slow.lag = lag;
  if (text.consume_front("-after-") && text.consumeInteger(10, slow.headStart))
    return std::nullopt;
  if (text.consume_front("-tries-") && text.consumeInteger(10, slow.patience))
    return std::nullopt;
  return text.empty() ? std::optional(slow) : std::nullopt;
}

} // namespace

std::string toReplayToken(const ScheduleSpec &spec) {
  if (spec.kind == ScheduleSpec::Kind::Lazy)
    return "v1-lazy";
  if (spec.kind == ScheduleSpec::Kind::Seeded)
    return formatText("v1-seed-{}", spec.seed);
  if (const SlowCore &slow = spec.slow; spec.kind == ScheduleSpec::Kind::Slow)
    return formatText(
        "v2-slow-{}{}{}{}", indexOf(slow.core), lagSuffixes[indexOf(slow.lag)],
        slow.headStart == 0 ? "" : formatText("-after-{}", slow.headStart),
        slow.patience == SlowCore::usualPatience ? "" : formatText("-tries-{}", slow.patience));
  std::vector<std::string> words;
  for (llvm::ArrayRef<Action> rest = spec.actions; !rest.empty();) {
    const Action action = rest.front();
    const size_t repeats =
        action.kind != Action::Kind::Issue
            ? 1
            : rest.take_while([&](const Action &each) { return each == action; }).size();
    std::string word = std::to_string(indexOf(action.core)) + actionLetters[indexOf(action.kind)];
    if (action.kind == Action::Kind::Evict)
      word += llvm::utohexstr(static_cast<uint64_t>(action.line.raw()), true);
    else if (action.kind != Action::Kind::Issue)
      word += std::to_string(indexOf(action.id));
    else if (repeats > 1)
      word += std::to_string(repeats);
    words.push_back(std::move(word));
    rest = rest.drop_front(repeats);
  }
  if (words.empty())
    return "v1-eager";
  return (spec.countsLibrarySteps ? "v3-" : "v1-") + llvm::join(words, ".");
}

llvm::Expected<ScheduleSpec> parseReplayToken(llvm::StringRef token) {
  const std::string malformed = formatText("'{}' is not a replay token", token.take_front(40));
  unsigned version = 0;
  if (!token.consume_front("v") || token.consumeInteger(10, version) || !token.consume_front("-"))
    return llvm::createStringError(malformed);
  if (version < 1 || version > 3)
    return llvm::createStringError(formatText(
        "the replay token has version {}, and this ptovm reads only versions 1 to 3", version));
  ScheduleSpec spec;
  if (version == 2) {
    const std::optional<SlowCore> slow = parseSlowCore(token);
    if (!slow)
      return llvm::createStringError(malformed);
    spec = {.kind = ScheduleSpec::Kind::Slow, .slow = *slow};
  } else if (version == 1 && (token == "eager" || token == "lazy")) {
    spec.kind = token == "lazy" ? ScheduleSpec::Kind::Lazy : ScheduleSpec::Kind::Eager;
  } else if (version == 1 && token.consume_front("seed-")) {
    spec.kind = ScheduleSpec::Kind::Seeded;
    if (token.getAsInteger(10, spec.seed))
      return llvm::createStringError(malformed);
  } else {
    spec.kind = ScheduleSpec::Kind::Replay;
    spec.countsLibrarySteps = version == 3;
    for (llvm::StringRef word : llvm::split(token, '.'))
      if (!parseActions(word, spec.actions))
        return llvm::createStringError(malformed);
  }
  return spec;
}

} // namespace ptovm
