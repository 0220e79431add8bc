#include "tools/session/device.h"

#include "tools/api/settings.h"
#include "tools/api/value_type.h"

namespace ptovm::api {

struct Device::State {
  explicit State(uint32_t ranks) : device(ranks) {}

  std::mutex mutex;
  ptovm::Device device;
};

struct Tensor::State {
  State(std::shared_ptr<Device::State> owner, Values values)
      : home(std::move(owner)), first(std::move(values)) {
    const std::scoped_lock lock(home->mutex);
    id = home->device.add(rawTensorOf(first));
  }
  State(const State &) = delete;
  State &operator=(const State &) = delete;
  ~State() {
    const std::scoped_lock lock(home->mutex);
    home->device.release(id);
  }

  std::shared_ptr<Device::State> home;
  Values first;
  DeviceTensorId id{};
};

size_t Tensor::size(ValueType type) const {
  withPublicErrors([&] { checkDeviceReadType(type, state_->first); });
  return state_->first.size();
}

void Tensor::copyBytes(uint32_t rank, void *room) const {
  withPublicErrors([&] {
    const std::scoped_lock lock(state_->home->mutex);
    state_->home->device.copyOf(state_->id, RankId{rank})
        .contents.source->produce(0, {static_cast<std::byte *>(room), state_->first.size()});
  });
}

Device::Device(uint32_t ranks)
    : state_(withPublicErrors([&] { return std::make_shared<State>(ranks); })) {}

Tensor Device::tensor(const Values &values) const {
  return Tensor(std::make_shared<const Tensor::State>(state_, values));
}

Result Device::launch(const Program &program, const std::map<std::string, Tensor> &tensors,
                      const RunSettings &settings) const {
  return withPublicErrors([&] {
    std::vector<TensorBinding> bindings;
    for (const auto &[name, tensor] : tensors) {
      if (tensor.state_->home != state_)
        throw Fault(Code::Input, formatText("{} is a tensor of another device", name));
      bindings.push_back(
          {name, tensor.state_->id, std::bind_front(checkInputType, tensor.state_->first.type())});
    }
    return Access::resultOf([&](const Surroundings &surroundings, const RunListener &listener) {
      const std::scoped_lock lock(state_->mutex);
      return state_->device.launch(Access::stateOf(program).loaded,
                                   requestOf(program, settings, "run", RunScope::SingleRun),
                                   bindings, surroundings, listener);
    });
  });
}

} // namespace ptovm::api
