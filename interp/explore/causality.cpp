#include "interp/explore/causality.h"

#include "isa/support/overloaded.h"

#include <llvm/ADT/STLExtras.h>

namespace ptovm {
namespace {

constexpr size_t scalarStream = pipeCount;
constexpr size_t postedStream = pipeCount + 1;
constexpr size_t unawaitedStream = pipeCount + 2;

Stream streamOf(CoreId core, size_t index) {
  return static_cast<Stream>(indexOf(core) * (unawaitedStream + 1) + index);
}

uint64_t numberOf(IssueId id) { return indexOf(id) + 1; }

bool isBeforeStream(const StreamStamp &stamp, Stream stream) { return stamp.stream < stream; }

size_t arrivalKeyOf(CrossFlag flag) { return indexOf(flag.mode) << 8 | flag.id; }

/// Adds nothing for a past that holds no access that still matters.
template <typename... Keys>
void hashPast(Hasher &hasher, const Past &past, Renumbering renumber, Keys... keys) {
  for (const StreamStamp &stamp : past.stamps())
    if (const uint64_t place = renumber(stamp))
      hasher.add(keys..., stamp.stream, place);
}

} // namespace

bool Past::holds(StreamStamp stamp) const {
  const auto *found = llvm::lower_bound(stamps_, stamp.stream, isBeforeStream);
  return found != stamps_.end() && found->stream == stamp.stream && found->number >= stamp.number;
}

void Past::add(StreamStamp stamp) {
  auto *found = llvm::lower_bound(stamps_, stamp.stream, isBeforeStream);
  if (found == stamps_.end() || found->stream != stamp.stream)
    stamps_.insert(found, stamp);
  else
    found->number = std::max(found->number, stamp.number);
}

void Past::add(const Past &other) {
  for (const StreamStamp &stamp : other.stamps_)
    add(stamp);
}

void Causality::CoreOrder::give(ChannelKey key, const Past &past) {
  constexpr size_t mostPasts = 256;
  Handed &handed = channels[key];
  if (handed.forgotten > 0 || handed.pasts.size() == mostPasts)
    ++handed.forgotten;
  else
    handed.pasts.push_back(past);
}

Past Causality::CoreOrder::take(ChannelKey key) {
  const auto found = channels.find(key);
  if (found == channels.end())
    return {};
  auto &[pasts, forgotten] = found->second;
  Past oldest;
  if (pasts.empty()) {
    --forgotten;
  } else {
    oldest = std::move(pasts.front());
    pasts.erase(pasts.begin());
  }
  if (pasts.empty() && forgotten == 0)
    channels.erase(found);
  return oldest;
}

bool Causality::hasCachedLines() const {
  return llvm::any_of(cores_, [](const Shared<CoreOrder> &core) { return !core->fills.empty(); });
}

StreamStamp Causality::stampScalarAccess(CoreId core) {
  CoreOrder &order = cores_[core].edit();
  const StreamStamp stamp{streamOf(core, scalarStream), ++order.scalarAccesses};
  order.scalar.add(stamp);
  return stamp;
}

StreamStamp Causality::stampCompletion(CoreId core, const PipeOp &op) {
  if (op.holdsScalar)
    return stampScalarAccess(core);
  return {streamOf(core, indexOf(op.pipe)), numberOf(op.id)};
}

StreamStamp Causality::stampLanding(CoreId core, IssueId id) {
  return {streamOf(core, postedStream), numberOf(id)};
}

StreamStamp Causality::stampUnawaited(CoreId core) { return {streamOf(core, unawaitedStream), 1}; }

void Causality::publish(GmAddress line, const Past &past) { published_.edit()[line].add(past); }

void Causality::acquire(GmAddress line, CoreId core) {
  if (const auto found = published_->find(line); found != published_->end())
    cores_[core].edit().scalar.add(found->second);
}

void Causality::pretendOrder(CoreId first, CoreId second) {
  Past &scalar = cores_[second].edit().scalar;
  scalar.add(cores_[first]->scalar);
  for (const Past &pipe : cores_[first]->pipes)
    scalar.add(pipe);
}

void Causality::enqueue(const Profile &profile, CoreId core, const PipeOp &op) {
  CoreOrder &order = cores_[core].edit();
  Moment moment = ofScalarUnit(core);
  moment.past.add(order.pipes[indexOf(op.pipe)]);
  if (op.followsWork() || (op.work && op.pipe == Pipe::V && profile.has(Feature::OrderedVector)))
    moment.past.add({streamOf(core, indexOf(op.pipe)), numberOf(op.id) - 1});
  if (op.kind == PipeOp::Kind::GetBuf && op.holdsPipe())
    if (const auto released = order.channels.find({Channel::Mutex, op.mutex.id});
        released != order.channels.end())
      for (const Pipe pipe : IdRange(Pipe::All))
        if (pipe != op.pipe) // Two sections on one pipe are not ordered.
          moment.past.add(released->second.pasts[indexOf(pipe)]);
  order.pending[op.id] = std::move(moment);
}

void Causality::complete(const Core &core, const PipeOp &op) {
  CoreOrder &order = cores_[core.id].edit();
  Past past = std::move(order.pending.extract(op.id).mapped().past);
  const auto passOn = [&](const PipeOp &later) {
    if (later.id > op.id)
      order.pending.at(later.id).past.add(past);
  };

  switch (op.kind) {
  case PipeOp::Kind::SetFlag:
    order.give({Channel::Flag, op.flag.index()}, past);
    break;
  case PipeOp::Kind::WaitFlag:
    past.add(order.take({Channel::Flag, op.flag.index()}));
    break;
  case PipeOp::Kind::SetCross:
    order.give({Channel::CrossArrival, arrivalKeyOf(op.cross)}, past);
    break;
  case PipeOp::Kind::WaitCross:
    past.add(order.take({Channel::CrossSignal, op.cross.counter()}));
    break;
  case PipeOp::Kind::RlsBuf: {
    std::vector<Past> &released = order.channels[{Channel::Mutex, op.mutex.id}].pasts;
    released.resize(pipeCount);
    released[indexOf(op.pipe)].add(past);
    for (const std::vector<PipeOp> &queue : core.queues)
      for (const PipeOp &other : queue)
        if (other.kind == PipeOp::Kind::GetBuf && other.mutex.id == op.mutex.id &&
            other.holdsPipe() && other.pipe != op.pipe)
          passOn(other);
    break;
  }
  default:
    break;
  }

  if (op.holdsPipe()) {
    if (op.followsWork())
      past.add({streamOf(core.id, indexOf(op.pipe)), numberOf(op.id)});
    order.pipes[indexOf(op.pipe)].add(past);
    llvm::for_each(core.queue(op.pipe), passOn);
  }
  if (op.holdsScalar)
    order.scalar.add(past);
}

void Causality::signal(const event::CrossSignalled &signalled) {
  Past past;
  for (const CoreId sender : signalled.senders)
    past.add(cores_[sender].edit().take({Channel::CrossArrival, arrivalKeyOf(signalled.flag)}));
  for (const CoreId receiver : signalled.receivers)
    cores_[receiver].edit().give({Channel::CrossSignal, signalled.counter}, past);
}

void Causality::drain(const Core &core) {
  CoreOrder &order = cores_[core.id].edit();
  for (size_t pipe = 0; pipe < pipeCount; ++pipe) {
    if (pipe == indexOf(Pipe::Dma))
      continue;
    order.scalar.add(std::exchange(order.pipes[pipe], {}));
    order.scalar.add({streamOf(core.id, pipe), core.issued});
  }
}

void Causality::forgetEvictedLines(const Machine &machine, const event::CacheCommand &command) {
  const DataCache &cache = machine.core(command.origin.core).cache;
  std::map<GmAddress, Moment> &fills = cores_[command.origin.core].edit().fills;
  if (!command.line)
    std::erase_if(fills, [&](const auto &fill) { return !cache.find(fill.first); });
  else if (!cache.find(*command.line))
    fills.erase(*command.line);
}

void Causality::advance(const Machine &machine, const Event &event) {
  std::visit(
      Overloaded{
          [&](const event::LaunchBegan &) { launch_ = machine.launchNumber(); },
          [&](const event::ScalarAccess &access) {
            using Kind = event::ScalarAccess::Kind;
            const CoreId core = access.origin.core;
            if (access.kind == Kind::BypassStore || access.kind == Kind::PostedAdd)
              cores_[core].edit().pending[access.posted] = ofScalarUnit(core);
          },
          [&](const event::LineFilled &filled) {
            const CoreId core = filled.origin.core;
            cores_[core].edit().fills.try_emplace(filled.line, ofScalarUnit(core));
          },
          [&](const event::CacheCommand &command) { forgetEvictedLines(machine, command); },
          [&](const event::LineRemoved &removed) {
            CoreOrder &order = cores_[removed.origin.core].edit();
            if (removed.writeBack)
              order.pending[*removed.writeBack] = order.fills.at(removed.line);
            if (!removed.evicted)
              order.fills.erase(removed.line);
          },
          [&](const event::Landed &landed) {
            cores_[landed.core].edit().pending.erase(landed.write.id);
          },
          [&](const event::Fenced &fenced) {
            const Core &core = machine.core(fenced.origin.core);
            Past &scalar = cores_[core.id].edit().scalar;
            if (fenced.domain == FenceDomain::Ddr || fenced.domain == FenceDomain::All)
              scalar.add({streamOf(core.id, postedStream), core.issued});
            if (fenced.domain == FenceDomain::Ub || fenced.domain == FenceDomain::All)
              scalar.add({streamOf(core.id, indexOf(Pipe::S)), core.issued});
          },
          [&](const event::PipesDrained &drained) { drain(machine.core(drained.origin.core)); },
          [&](const event::Enqueued &enqueued) {
            enqueue(machine.program().profile(), enqueued.core, enqueued.op);
          },
          [&](const event::Completed &done) { complete(machine.core(done.core), done.op); },
          [&](const event::CrossSignalled &signalled) { signal(signalled); },
          [](const auto &) {},
      },
      event);
}

void Causality::hash(Hasher &hasher, Renumbering renumber) const {
  enum class Holder : uint8_t { Scalar, Pipe, Pending, Fill, Channel, Line, End };
  for (const Shared<CoreOrder> &core : cores_) {
    hashPast(hasher, core->scalar, renumber, Holder::Scalar);
    for (size_t pipe = 0; pipe < pipeCount; ++pipe)
      hashPast(hasher, core->pipes[pipe], renumber, Holder::Pipe, pipe);
    size_t position = 0;
    for (const auto &[id, moment] : core->pending) {
      hashPast(hasher, moment.past, renumber, Holder::Pending, position++);
      hasher.add(Holder::Pending, moment.launch);
    }
    for (const auto &[line, moment] : core->fills) {
      hashPast(hasher, moment.past, renumber, Holder::Fill, line);
      hasher.add(Holder::Fill, moment.launch);
    }
    for (const auto &[key, handed] : core->channels) {
      for (size_t place = 0; place < handed.pasts.size(); ++place)
        hashPast(hasher, handed.pasts[place], renumber, Holder::Channel, key.first, key.second,
                 place);
      if (handed.forgotten > 0)
        hasher.add(Holder::Channel, key.first, key.second, handed.forgotten);
    }
    hasher.add(Holder::End);
  }
  for (const auto &[line, past] : *published_)
    hashPast(hasher, past, renumber, Holder::Line, line);
}

} // namespace ptovm
