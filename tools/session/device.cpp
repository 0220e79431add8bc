#include "tools/session/device.h"

#include "interp/check/memory/definedness.h"
#include "interp/state/fault.h"

namespace ptovm {
namespace {

/// Leaves each tensor one binding. Further pointers to it become arguments.
std::vector<TensorBinding>
shareTensors(const Module &module, llvm::ArrayRef<TensorBinding> bindings, RunRequest &request) {
  std::vector<TensorBinding> distinct;
  for (const TensorBinding &binding : bindings) {
    const auto first = std::ranges::find(distinct, binding.tensor, &TensorBinding::tensor);
    if (first == distinct.end())
      distinct.push_back(binding);
    else if (!module.findGlobal(first->name) && !module.findGlobal(binding.name))
      request.arguments.emplace_back(binding.name, "&" + first->name);
    else // A global has addresses of its own, so neither would see the other's writes.
      throw Fault(Code::Input,
                  formatText("{} and {} are one tensor of the device", first->name, binding.name),
                  "only pointer parameters can share a tensor");
  }
  return distinct;
}

} // namespace

Device::Device(uint32_t ranks) : ranks_(ranks) {
  if (ranks < 1 || ranks > maxRanks)
    throw Fault(Code::Input, formatText("a device has 1 to {} ranks, not {}", maxRanks, ranks));
}

DeviceTensorId Device::add(const RawTensor &contents, std::optional<NpyHeader> header) {
  const DeviceTensorId id = static_cast<DeviceTensorId>(added_++);
  tensors_[id] = {std::move(header), IdVector<RankId, Copy>(ranks_, {contents})};
  return id;
}

DeviceTensorId Device::addBlank(const NpyHeader &header) {
  const DeviceTensorId id =
      add({RawTensor::inHostMemory({}, nullptr).source, header.byteCount()}, header);
  for (Copy &copy : tensors_[id].copies)
    copy.unwritten.assign(header.byteCount() > 0 ? 1 : 0, {0, header.byteCount()});
  return id;
}

void Device::requireRank(RankId rank) const {
  if (indexOf(rank) >= ranks_)
    throw Fault(Code::Input,
                formatText("the device has no rank {}: its last is {}", indexOf(rank), ranks_ - 1));
}

void Device::write(DeviceTensorId tensor, std::optional<RankId> rank, const RawTensor &contents) {
  requireRank(rank.value_or(RankId{}));
  for (const RankId each : IdRange(RankId{ranks_}))
    if (rank.value_or(each) == each)
      tensors_.at(tensor).copies[each] = {contents};
}

const Device::Copy &Device::copyOf(DeviceTensorId tensor, RankId rank) const {
  requireRank(rank);
  return tensors_.at(tensor).copies[rank];
}

void Device::bind(const TensorBinding &binding, RunRequest &request) const {
  if (std::ranges::count(request.inputs, binding.name, &TensorArgument::name) > 0)
    throw Fault(
        Code::Input,
        formatText("{} is given both as an input and as a tensor of the device", binding.name));
  const auto checkType = [&binding](const Global &tensor) {
    if (tensor.growable)
      throw Fault(
          Code::Input,
          formatText("{} has grow=on, but a tensor of the device keeps its size", tensor.name));
    if (binding.checkType)
      binding.checkType(tensor);
  };
  const std::string name = "the device's tensor";
  const Tensor &tensor = tensors_.at(binding.tensor);
  for (const RankId rank : IdRange(RankId{ranks_}))
    request.inputs.push_back(
        {.name = binding.name,
         .rank = rank,
         .path = name,
         .contents = TensorFile(tensor.copies[rank].contents, name, tensor.header),
         .checkType = checkType,
         .unwritten = tensor.copies[rank].unwritten});
}

RunResult Device::launch(const LoadedProgram &program, RunRequest request,
                         llvm::ArrayRef<TensorBinding> bindings, const Surroundings &surroundings,
                         const RunListener &listener) {
  if (program.module().ranks != ranks_)
    throw Fault(Code::Input, formatText("the program has {}, but the device has {}",
                                        countOf(program.module().ranks, "rank"), ranks_));
  const std::vector<TensorBinding> distinct = shareTensors(program.module(), bindings, request);
  for (const TensorBinding &binding : distinct)
    bind(binding, request);
  request.isOnDevice = true;
  request.run.legacy = legacy_;
  RunResult result = runPrepared({program, std::move(request), surroundings}, listener);
  if (result.machine().status() == Machine::Status::Finished && !result.wasCancelled) {
    for (const TensorBinding &binding : distinct)
      keepWrites(result.simulation, binding);
    result.machine().bequeath(legacy_);
  }
  return result;
}

// An unchecked run cannot tell which bytes it has written, so they all count.
void Device::keepWrites(const Simulation &run, const TensorBinding &binding) {
  const Machine &machine = run.machine();
  for (const RankId rank : IdRange(RankId{ranks_})) {
    const Buffer buffer = findTensor(machine.module(), binding.name, rank);
    if (!machine.memory().isWritten(buffer))
      continue;
    Copy &copy = tensors_.at(binding.tensor).copies[rank];
    copy.contents.source = machine.memory().contentsOf(buffer);
    copy.unwritten = run.checker() ? run.checker()->definedness().unwrittenPartsOf(machine, buffer)
                                   : std::vector<ByteRange>();
  }
}

} // namespace ptovm
