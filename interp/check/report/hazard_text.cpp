#include "interp/check/report/hazard_text.h"

#include "interp/check/report/advice.h"
#include "interp/check/report/compiler_order.h"
#include "interp/check/report/describe_bytes.h"
#include "interp/engine/describe.h"
#include "isa/analysis/places.h"
#include "isa/support/format.h"

namespace ptovm {
namespace {

llvm::StringRef verbOf(const Touch &touch) {
  using enum Touch::Route;
  if (touch.role == Touch::Role::SignalRead || touch.role == Touch::Role::StuckPoll)
    return "polls";
  if (!touch.writes())
    return "reads";
  if (touch.route == PostedAdd || touch.route == PipeAdd)
    return "adds to";
  return touch.route == Atomic || touch.isPipeAtomic() ? "updates" : "writes";
}

/// C++ has several handles for one variable, and `in` for whichever of `in[0]` and `in[1]` it is.
bool areOtherVariables(const Module &module, TileId first, TileId second) {
  if (!isFromCxx(module))
    return first != second;
  const llvm::StringRef one = variableOfHandle(module.tiles[first].name);
  const llvm::StringRef other = variableOfHandle(module.tiles[second].name);
  return one != other && one.split('[').first != other && one != other.split('[').first;
}

class HazardWriter {
public:
  HazardWriter(const Machine &machine, const SyncTrail &trail, const Hazard &hazard,
               FreeFlags &freeFlags)
      : machine_(machine), module_(machine.module()), trail_(trail), freeFlags_(freeFlags),
        hazard_(hazard), finding_(hazard.code, {}), phrases_(machine.phrasebook()),
        advice_(machine, finding_) {}

  Diagnostic write();

private:
  using Place = Insertion::Place;

  bool isOneCore() const { return first().core() == second().core(); }
  bool isOneRank() const {
    return machine_.core(first().core()).rank == machine_.core(second().core()).rank;
  }
  const Touch &first() const { return hazard_.earlier; }
  const Touch &second() const { return hazard_.later; }
  std::string bytesOf(const Touch &touch) const {
    const bool isFirst = &touch == &first();
    // The scalar unit of C++ reaches UB by address, so only the other access can name the bytes.
    const Touch &naming = touch.tile || !isFromCxx(module_) ? touch : isFirst ? second() : first();
    return describeBytes(machine_, hazard_.buffer,
                         isFirst ? hazard_.earlierBytes : hazard_.laterBytes, naming.tile);
  }
  std::string agentOf(const Touch &touch) const {
    return isOneCore() ? nameOf(touch.pipe()).str() : describeCore(machine_, touch.core());
  }
  void addSite(const Touch &touch, CodeIndex instruction, std::string label) {
    finding_.sites.push_back(
        siteOf(machine_, {touch.core(), Pipe::S, instruction}, std::move(label)));
  }
  void addAccess(const Touch &touch, llvm::StringRef remark = {});

  void putInProgramOrder();
  std::optional<SyncTrail::Release> releaseAfter(Count epoch, bool drained) const;
  /// Inserts `steps` before the signal and points at that, or with no signal after `access`.
  void insertAhead(const std::optional<SyncTrail::Release> &signal, std::string label,
                   CodeIndex access, llvm::ArrayRef<SyncStep> steps);
  void adviseOrder();
  void adviseSignal();
  void adviseFence();
  void adviseFenceOfPipe();
  void noteMisdirectedFlag();

  void writeRace();
  void writeClobber();
  void writeStaleRead();
  void writeUnflushed();
  void writeMissingDsb();
  void writeMissingRemoteDsb();
  void writeVendorOrder();

  const Machine &machine_;
  const Module &module_;
  const SyncTrail &trail_;
  FreeFlags &freeFlags_;
  Hazard hazard_;
  Diagnostic finding_;
  Phrasebook phrases_;
  Advice advice_;
};

void HazardWriter::addAccess(const Touch &touch, llvm::StringRef remark) {
  finding_.sites.push_back(siteOf(machine_, touch.party(),
                                  formatText("{} {}{}", verbOf(touch), bytesOf(touch), remark)));
}

// Two unordered accesses meet in whichever order the schedule gives, but the advice must not.
void HazardWriter::putInProgramOrder() {
  bool swaps = false;
  if (isOneCore()) {
    swaps = second().issued < first().issued;
  } else if (hazard_.knownEpoch < first().issued && second().isOnPipe()) {
    const llvm::ArrayRef<SyncTrail::Release> releases = trail_.releasesOf(second().core());
    swaps = !releases.empty() && releases.back().epoch > second().issued &&
            releases.back().instruction != second().instruction;
    if (swaps)
      hazard_.knownEpoch = releases.back().epoch;
  }
  if (swaps) {
    std::swap(hazard_.earlier, hazard_.later);
    std::swap(hazard_.earlierBytes, hazard_.laterBytes);
  }
}

/// The first signal that the earlier core gave since `epoch`, among those that the later access
/// follows.
std::optional<SyncTrail::Release> HazardWriter::releaseAfter(Count epoch, bool drained) const {
  const Touch &touch = first();
  for (const SyncTrail::Release &release : trail_.releasesOf(touch.core())) {
    if (release.epoch >= epoch && release.epoch <= hazard_.knownEpoch &&
        (release.epoch != touch.issued || release.instruction != touch.instruction) &&
        (!drained || release.drained[indexOf(touch.pipe())] >= touch.stamp.count))
      return release;
  }
  return std::nullopt;
}

void HazardWriter::insertAhead(const std::optional<SyncTrail::Release> &signal, std::string label,
                               CodeIndex access, llvm::ArrayRef<SyncStep> steps) {
  if (!signal)
    return advice_.insert(Place::After, access, steps);
  addSite(first(), signal->instruction, std::move(label));
  advice_.insert(Place::Before, signal->instruction, steps);
}

void HazardWriter::noteMisdirectedFlag() {
  constexpr size_t window = 16;
  const size_t end = indexOf(second().instruction);
  const size_t begin = std::max(indexOf(first().instruction), end - std::min(end, window));
  for (size_t index = end; index-- > begin;) {
    const Instruction &set = module_.code[static_cast<CodeIndex>(index)];
    if (set.opcode != Opcode::SetFlag)
      continue;
    const Pipe from = std::get<Pipe>(set.operands[0]);
    const Pipe to = std::get<Pipe>(set.operands[1]);
    if ((from == first().pipe()) == (to == second().pipe()))
      continue;
    finding_.sites.push_back(
        siteOf(machine_, {first().core(), from, static_cast<CodeIndex>(index)},
               formatText("this flag orders {} before {}, not {} before {}", nameOf(from),
                          nameOf(to), nameOf(first().pipe()), nameOf(second().pipe()))));
    return;
  }
}

void HazardWriter::adviseOrder() {
  if (first().pipe() == Pipe::Dma && (isOneCore() || hazard_.knownEpoch >= first().issued))
    return advice_.say("no barrier covers an asynchronous transfer: wait for its event first");
  if (isOneCore()) {
    if (first().inner && second().inner && first().instruction == second().instruction &&
        hazard_.buffer.isGm() && first().writes() != second().writes())
      advice_.say("the source and the destination of a transfer must not overlap");
    advice_.orderPipes(first().party(), second().party(), freeFlags_);
    if (first().pipe() != second().pipe())
      noteMisdirectedFlag();
    if (compilerWouldOrder(machine_, first().party(), second().party()))
      advice_.say("the Ascend C compiler would order these two: --sync ascendc assumes it");
    return;
  }
  if (first().isOnPipe() && hazard_.knownEpoch >= first().issued) {
    std::vector<SyncStep> steps{drainStep};
    if (first().writes() && !isOneRank())
      steps.push_back(fenceStep);
    return insertAhead(releaseAfter(first().issued, false),
                       formatText("signals without waiting for {}", nameOf(first().pipe())),
                       first().instruction, steps);
  }
  for (const Touch *touch : {&second(), &first()})
    if (const auto wait = trail_.weakWaitOf(touch->core()); wait && !hazard_.weakWait)
      hazard_.weakWait = Party{touch->core(), Pipe::S, *wait};
  if (hazard_.weakWait &&
      module_.code[hazard_.weakWait->instruction].opcode == Opcode::WaitCrossCore) {
    finding_.sites.push_back(
        siteOf(machine_, *hazard_.weakWait, "can pass on another signal of the same id"));
    return advice_.say(
        "pipes set and take the signals of one id in any order: give each pipe an id of its own");
  }
  if (hazard_.weakWait) {
    finding_.sites.push_back(siteOf(machine_, *hazard_.weakWait,
                                    "can pass on an earlier signal, or on another sender's"));
    return advice_.say("wait for a value that only the awaited sender can bring about: count every "
                       "sender, give each a word of its own, or take back the last round's count");
  }
  adviseSignal();
}

void HazardWriter::adviseSignal() {
  if (const Instruction &access = module_.code[second().instruction];
      access.has(Attribute::Combine) && second().route == Touch::Route::Cached)
    advice_.say(formatText("the add of single elements is not atomic on {}, though that of rows is",
                           module_.profile().name));
  advice_.say(
      isOneRank()
          ? formatText("have one core signal the other: {} and {}, {}, or a flag in GM that the "
                       "other polls",
                       phrases_.quote(Opcode::SetCrossCore), phrases_.quote(Opcode::WaitCrossCore),
                       phrases_.quote(Opcode::SyncAll))
          : formatText("have one rank signal the other: {}, {} and {}, then {}",
                       phrases_.quote(drainStep), phrases_.quote(fenceStep),
                       phrases_.quote(Opcode::TNotify), phrases_.quote(Opcode::TWait)));
  for (const Touch *touch : {&first(), &second()})
    if (!touch->writes() && !touch->isOnPipe() && phrases_.hasModifiers() &&
        isInLoop(module_, touch->instruction))
      advice_.say("or mark the load `.flag` if it is meant to race");
}

void HazardWriter::adviseFence() {
  if (!module_.profile().has(Feature::Dsb))
    return advice_.say(formatText("this profile has no {}: end the launch between the two",
                                  phrases_.quote(Opcode::Dsb)));
  if (first().isOnPipe())
    return adviseFenceOfPipe();
  if (isOneCore())
    return advice_.insert(Place::Before, second().instruction, fenceStep);
  const bool isCached = first().isCachedStore();
  insertAhead(releaseAfter(isCached ? first().cleaned : first().issued, false),
              "this signal can overtake it", isCached ? first().cleanedBy : first().instruction,
              fenceStep);
}

void HazardWriter::writeRace() {
  const llvm::StringRef kind = !first().writes()   ? "write after read"
                               : second().writes() ? "write after write"
                                                   : "read after write";
  finding_.message =
      isOneCore() && first().pipe() == second().pipe()
          ? formatText("{} of {}: two instructions on {} can complete in either order", kind,
                       bytesOf(second()), agentOf(first()))
          : formatText("{} {} {} and {} {} it, in no fixed order", agentOf(first()),
                       verbOf(first()), bytesOf(first()), agentOf(second()), verbOf(second()));
  addAccess(second());
  addAccess(first(), isOneCore() && first().instruction >= second().instruction &&
                             !(first().inner && second().inner)
                         ? " in an earlier iteration"
                         : "");
  adviseOrder();
  if (!hazard_.buffer.isGm() && first().tile && second().tile &&
      areOtherVariables(module_, *first().tile, *second().tile))
    advice_.say(formatText("%{} and %{} share these bytes: if that is not meant, place them apart",
                           module_.tiles[*first().tile].name, module_.tiles[*second().tile].name));
}

void HazardWriter::writeClobber() {
  const Touch &store = clobberingStoreOf(hazard_);
  const Touch &victim = &store == &first() ? second() : first();
  finding_.message =
      formatText("the write-back of {}'s line can put older bytes over {}, which {} {}",
                 describeCore(machine_, store.core()), bytesOf(victim),
                 !isOneCore()        ? describeCore(machine_, victim.core())
                 : victim.isOnPipe() ? nameOf(victim.pipe()).str()
                                     : "it also",
                 isOneCore() && !victim.isOnPipe() ? "writes around the cache" : "writes");
  for (const Touch *touch : {&second(), &first()})
    addAccess(*touch, touch != &store                       ? ""
                      : store.filledBy == store.instruction ? ", and fills and dirties its line"
                                                            : ", and dirties its line");
  if (store.filledBy != store.instruction)
    addSite(store, store.filledBy, "fills the line");
  if (store.cleaned != 0)
    addSite(store, store.cleanedBy, "writes back all 64 bytes");

  if (hazard_.gap == Gap::Refresh)
    return advice_.refresh(store.instruction);
  if (hazard_.gap == Gap::Clean)
    return advice_.publish(store.instruction, true);
  if (isOneCore() || hazard_.knownEpoch >= first().issued)
    return adviseOrder();
  if (store.inner)
    return advice_.say(phrases_.hasModifiers()
                           ? "`tnotify.set` rewrites a whole line: give each sender its own 64 "
                             "bytes, or use `tnotify.add`"
                           : formatText("a {} that sets rewrites a whole line: give each sender "
                                        "its own 64 bytes, or use one that adds",
                                        phrases_.quote(Opcode::TNotify)));
  advice_.say("give each core its own 64-byte line" +
              (phrases_.canName(Opcode::StgmBypass)
                   ? ", or write with " + phrases_.quote(Opcode::StgmBypass)
                   : ""));
}

void HazardWriter::writeStaleRead() {
  const Touch &load = first().writes() ? second() : first();
  const Touch &write = first().writes() ? first() : second();
  finding_.message =
      hazard_.gap == Gap::Refresh
          ? formatText("{} may read {} from a cached copy that is older than the write",
                       describeCore(machine_, load.core()), bytesOf(load))
          : formatText("{} polls {} but never refreshes its line, so it may never see the write",
                       describeCore(machine_, load.core()), bytesOf(load));
  addAccess(load, " through the cache");
  addAccess(write);
  if (load.filledBy != load.instruction)
    addSite(load, load.filledBy, "fills the line");
  advice_.refresh(load.instruction);
}

void HazardWriter::writeUnflushed() {
  finding_.message = formatText("{} {} {} while the store may still be in {} cache",
                                agentOf(second()), verbOf(second()), bytesOf(second()),
                                isOneCore() ? "the" : agentOf(first()) + "'s");
  addAccess(second());
  addAccess(first(), " into the cache");
  advice_.publish(first().instruction, true);
}

void HazardWriter::writeMissingDsb() {
  const bool isCached = first().isCachedStore();
  finding_.message =
      formatText("{} {} {}, but no dsb has waited for the {} of {}",
                 describeCore(machine_, second().core()), verbOf(second()), bytesOf(second()),
                 isCached ? "write-back" : "posted write", bytesOf(first()));
  addAccess(second());
  addAccess(first(), isCached ? " into the cache" : ", which may land at any time");
  if (isCached)
    addSite(first(), first().cleanedBy, "only starts the write-back");
  adviseFence();
}

void HazardWriter::writeMissingRemoteDsb() {
  finding_.message =
      formatText("{} {} {}, which {} has drained but not fenced for other ranks", agentOf(second()),
                 verbOf(second()), bytesOf(second()), agentOf(first()));
  addAccess(second());
  addAccess(first());
  adviseFenceOfPipe();
}

void HazardWriter::adviseFenceOfPipe() {
  if (isOneCore())
    return advice_.insert(Place::Before, second().instruction, {drainStep, fenceStep});
  std::optional<SyncTrail::Release> release = releaseAfter(first().issued, true);
  std::vector<SyncStep> steps{fenceStep};
  if (!release) {
    release = releaseAfter(first().issued, false);
    steps.insert(steps.begin(), drainStep);
  }
  insertAhead(release, "signals with no dsb since the pipe drained", first().instruction, steps);
}

void HazardWriter::writeVendorOrder() {
  const bool wantsFlag = second().isOnPipe();
  finding_.message = formatText(
      "the vendor's ordering table asks for {} between these accesses to {}, though they are "
      "ordered here",
      wantsFlag ? formatText("a flag from s to {}", nameOf(second().pipe())) : "a dsb",
      bytesOf(second()));
  addAccess(second());
  addAccess(first());
  if (wantsFlag)
    advice_.orderPipes(first().party(), second().party(), freeFlags_);
  else
    adviseFence();
}

Diagnostic HazardWriter::write() {
  if (hazard_.gap == Gap::Order && hazard_.code != Code::StaleRead)
    putInProgramOrder();
  switch (hazard_.code) {
  case Code::StaleRead:
    writeStaleRead();
    break;
  case Code::UnflushedWrite:
    writeUnflushed();
    break;
  case Code::LineClobber:
    writeClobber();
    break;
  case Code::MissingDsb:
    writeMissingDsb();
    break;
  case Code::MissingRemoteDsb:
    writeMissingRemoteDsb();
    break;
  case Code::VendorOrder:
    writeVendorOrder();
    break;
  default:
    writeRace();
  }
  return std::move(finding_);
}

} // namespace

Diagnostic explainHazard(const Machine &machine, const SyncTrail &trail, const Hazard &hazard,
                         FreeFlags &freeFlags) {
  return HazardWriter(machine, trail, hazard, freeFlags).write();
}

} // namespace ptovm
