#include "interp/run/write_watch.h"

#include "interp/engine/describe.h"
#include "interp/run/code_survey.h"
#include "isa/support/format.h"

namespace ptovm {
namespace {

/// Rounded down, so that only the whole is 100%.
std::string percentOf(int64_t part, int64_t whole) {
  const int64_t tenths = whole == 0 ? 0 : part * 1000 / whole;
  if (tenths == 0 && part > 0)
    return "under 0.1%";
  return tenths % 10 == 0 ? formatText("{}%", tenths / 10)
                          : formatText("{}.{}%", tenths / 10, tenths % 10);
}

/// A wait is meant to read its flag before the write, and whether it does depends on the schedule.
bool awaitsWrite(const Program &program, CodeIndex load) {
  return program.module().code[load].has(Trait::TestsSignal) || !program.polls().of(load).empty();
}

} // namespace

WriteWatch::WriteWatch(const Module &module, llvm::ArrayRef<TensorInput> inputs,
                       llvm::ArrayRef<TensorResult> results) {
  for (const GlobalId id : IdRange(module.globals.nextId())) {
    const Global &tensor = module.globals[id];
    if (tensor.initializer.kind != Initializer::Kind::Zero || !isPointerParameter(module, tensor))
      continue;
    for (const RankId rank : IdRange(RankId{module.ranks}))
      if (llvm::none_of(inputs, [&](const TensorInput &input) {
            return input.tensor == id && input.rank.value_or(rank) == rank;
          }))
        tensors_[Buffer(rank, id)].edit().mayReadZeros = true;
  }
  for (const TensorInput &input : inputs)
    if (input.isBlank)
      tensors_[Buffer(RankId{}, input.tensor)].edit().mayReadZeros = true;
  for (const TensorResult &result : results) {
    using enum TensorResult::Use;
    if (result.use == Shown || result.use == Expected)
      continue;
    Watched &watched = tensors_[result.buffer()].edit();
    watched.isResult = true;
    watched.isMeantToBeWritten |= result.use == Saved || result.use == Compared;
  }
}

void WriteWatch::observe(const Machine &machine, const Event &event) {
  if (const auto *work = std::get_if<event::Completed>(&event)) {
    for (const Access &each : work->footprint.accesses)
      if (each.buffer.isGm())
        access(machine, {work->core, work->op.pipe, work->op.instruction}, each.buffer, each.region,
               !isWrite(each.kind) || each.kind == AccessKind::Accumulate, isWrite(each.kind));
  } else if (const auto *scalar = std::get_if<event::ScalarAccess>(&event)) {
    using enum event::ScalarAccess::Kind;
    if (scalar->kind == Preload || scalar->kind == DroppedStore)
      return;
    access(machine, {scalar->origin.core, Pipe::S, scalar->origin.instruction},
           Buffer(scalar->address), {scalar->address.offset(), bytesOf(scalar->value.type), {}},
           scalar->kind != CachedStore && scalar->kind != BypassStore,
           scalar->kind != CachedLoad && scalar->kind != BypassLoad);
  }
}

void WriteWatch::access(const Machine &machine, Party party, Buffer buffer, const Region &region,
                        bool reads, bool writes) {
  const auto found = tensors_.find(buffer);
  if (found == tensors_.end())
    return;
  Shared<Watched> &tensor = found->second;
  if (reads && tensor->mayReadZeros)
    if (const ByteRange zeros = tensor->written.firstMissing(region); !zeros.empty())
      reportZeroRead(machine, party, buffer, zeros);
  if (writes && (tensor->mayReadZeros || tensor->isResult))
    tensor.edit().written.insert(region);
}

void WriteWatch::reportZeroRead(const Machine &machine, Party party, Buffer buffer,
                                ByteRange bytes) {
  const std::string &name = machine.module().globals[buffer.tensor()].name;
  if (std::ranges::count(zeroReads_->assumptions, name, &RunAssumption::subject) == 0)
    zeroReads_.edit().assumptions.push_back(
        {RunAssumption::Kind::ZeroInput, name,
         formatText("{} starts as zero, since no --in fills it", name)});
  if (awaitsWrite(machine.program(), party.instruction))
    return;

  for (auto &entry : tensors_)
    if (entry.first.tensor() == buffer.tensor())
      entry.second.edit().mayReadZeros = false;

  const std::string what = describeElements(machine, buffer, bytes);
  const bool isAllocation = machine.memory().isAllocated(buffer);
  Diagnostic finding(Code::Input,
                     formatText("{} is read before anything writes it{}, so it is taken to be zero",
                                what, isAllocation ? "" : ", and no --in fills it"));
  finding.severity = Severity::Warning;
  finding.sites = {siteOf(machine, party, "reads " + what)};
  finding.withHelp(
      isAllocation
          ? "a card does not clear what aclrtMalloc gives: fill it with aclrtMemset or aclrtMemcpy"
          : formatText("give it with --in {}=FILE, or pass --allow input if zeros are meant",
                       name));
  zeroReads_.edit().findings.push_back(std::move(finding));
}

std::optional<RunAssumption> WriteWatch::describeShare(const Machine &machine,
                                                       GlobalId tensor) const {
  const Module &module = machine.module();
  const Global &global = module.globals[tensor];
  std::optional<RunAssumption> first;
  uint64_t others = 0;
  for (const RankId rank : IdRange(RankId{module.ranks})) {
    const auto found = tensors_.find(Buffer(rank, tensor));
    if (found == tensors_.end() || !found->second->isResult)
      continue;
    const int64_t size = machine.memory().sizeOf(found->first);
    const int64_t written = found->second->written.size();
    if (written == 0 ? !found->second->isMeantToBeWritten : written == size)
      continue;
    if (first) {
      ++others;
      continue;
    }
    const int64_t bits = bitsOf(global.type);
    first = {RunAssumption::Kind::PartlyWritten, global.name,
             formatText("the run wrote {} of {}{} ({} of {} elements), and the rest is as it began",
                        percentOf(written, size), global.name,
                        module.ranks > 1 ? formatText("@{}", indexOf(rank)) : "",
                        written * 8 / bits, size * 8 / bits)};
  }
  if (others > 0)
    first->message += formatText("; it is also partly written on {}", countOf(others, "more rank"));
  return first;
}

RunAssumptions WriteWatch::assumptions(const Machine &machine) const {
  RunAssumptions assumed = zeroReads_->assumptions;
  if (machine.status() == Machine::Status::Finished)
    for (const GlobalId tensor : IdRange(machine.module().globals.nextId()))
      if (std::optional<RunAssumption> share = describeShare(machine, tensor))
        assumed.push_back(std::move(*share));
  return assumed;
}

} // namespace ptovm
