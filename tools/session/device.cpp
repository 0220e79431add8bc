#include "tools/session/device.h"

#include "interp/state/fault.h"

namespace ptovm {
namespace {

/// Each name has addresses of its own in the machine, so neither would see the other's writes.
void refuseAliases(llvm::ArrayRef<TensorBinding> bindings) {
  std::map<DeviceTensorId, llvm::StringRef> names;
  for (const TensorBinding &binding : bindings)
    if (const auto [first, isNew] = names.emplace(binding.tensor, binding.name); !isNew)
      throw Fault(Code::Input,
                  formatText("{} and {} are one tensor of the device", first->second, binding.name),
                  "a tensor can have only one name in a launch");
}

} // namespace

Device::Device(uint32_t ranks) : ranks_(ranks) {
  if (ranks < 1 || ranks > maxRanks)
    throw Fault(Code::Input, formatText("a device has 1 to {} ranks, not {}", maxRanks, ranks));
}

DeviceTensorId Device::add(const RawTensor &contents) {
  const DeviceTensorId id = static_cast<DeviceTensorId>(added_++);
  for (uint32_t rank = 0; rank < ranks_; ++rank)
    tensors_[id].add(contents);
  return id;
}

const RawTensor &Device::contentsOf(DeviceTensorId tensor, RankId rank) const {
  if (indexOf(rank) >= ranks_)
    throw Fault(Code::Input,
                formatText("the device has no rank {}: its last is {}", indexOf(rank), ranks_ - 1));
  return tensors_.at(tensor)[rank];
}

RunResult Device::launch(const LoadedProgram &program, RunRequest request,
                         llvm::ArrayRef<TensorBinding> bindings, const Surroundings &surroundings,
                         const RunListener &listener) {
  if (program.module().ranks != ranks_)
    throw Fault(Code::Input, formatText("the program has {}, but the device has {}",
                                        countOf(program.module().ranks, "rank"), ranks_));
  refuseAliases(bindings);
  for (const TensorBinding &binding : bindings) {
    if (std::ranges::count(request.inputs, binding.name, &TensorArgument::name) > 0)
      throw Fault(Code::Input, formatText("{} is given both as an input and as a tensor of the "
                                          "device",
                                          binding.name));
    const auto checkType = [&binding](const Global &tensor) {
      if (tensor.growable)
        throw Fault(
            Code::Input,
            formatText("{} has grow=on, but a tensor of the device keeps its size", tensor.name));
      if (binding.checkType)
        binding.checkType(tensor);
    };
    for (const RankId rank : IdRange(RankId{ranks_}))
      request.inputs.push_back(
          {binding.name, rank, "the device's tensor", contentsOf(binding.tensor, rank), checkType});
  }
  request.run.modes = modes_;
  RunResult result = runPrepared({program, std::move(request), surroundings}, listener);
  if (result.machine().status() == Machine::Status::Finished && !result.wasCancelled) {
    keepWrites(result.machine(), bindings);
    result.machine().bequeathModes(modes_);
  }
  return result;
}

void Device::keepWrites(const Machine &machine, llvm::ArrayRef<TensorBinding> bindings) {
  for (const TensorBinding &binding : bindings)
    for (const RankId rank : IdRange(RankId{ranks_}))
      if (const Buffer buffer = findTensor(machine.module(), binding.name, rank);
          machine.memory().isWritten(buffer))
        tensors_.at(binding.tensor)[rank].source = machine.memory().contentsOf(buffer);
}

} // namespace ptovm
