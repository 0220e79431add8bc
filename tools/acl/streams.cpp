// Streams, events and the launches on them.
#include "tools/acl/handles.h"

#include <chrono>
#include <memory>
#include <ptovm/launch.h>
#include <runtime/rt.h>
#include <utility>
#include <vector>

namespace ptovm::acl {

Handles<StreamState> &streams() {
  static auto &table = *new Handles<StreamState>("stream", true);
  return table;
}

namespace {

using Moment = std::optional<std::chrono::steady_clock::time_point>;

Handles<Moment> &events() {
  static auto &table = *new Handles<Moment>("event", false);
  return table;
}

aclError synchronize(const char *call, const void *stream) {
  aclError failure = ACL_SUCCESS;
  const aclError error = streams().with(
      call, stream, [&](StreamState &state) { failure = std::exchange(state.failure, 0); });
  return error != ACL_SUCCESS ? error : failure;
}

aclError setMoment(const char *call, aclrtEvent event, aclrtStream stream, Moment moment) {
  const aclError error = streams().check(call, stream);
  return error != ACL_SUCCESS ? error : events().with(call, event, [&](Moment &m) { m = moment; });
}

/// Between the call of a kernel and the launch that follows it.
struct StagedKernel {
  Payload bytecode;
  std::vector<uint64_t> arguments;
};

thread_local StagedKernel *staged = nullptr;

void refuseUnlaunchedKernel() {
  if (const std::unique_ptr<StagedKernel> forgotten{std::exchange(staged, nullptr)})
    fail("no launch", "a kernel was called without <<<...>>>, so it did not run", 0);
}

} // namespace
} // namespace ptovm::acl

using namespace ptovm::acl;

// NOLINTNEXTLINE(readability-identifier-naming): the stubs of kernels call it.
extern "C" ACL_FUNC_VISIBILITY void __ptovm_stage(const char *bytecode, uint64_t bytes,
                                                  const uint64_t *arguments, uint64_t count) {
  [[maybe_unused]] static const int registered = std::atexit(refuseUnlaunchedKernel);
  refuseUnlaunchedKernel();
  staged = new StagedKernel{{bytecode, bytes}, {arguments, arguments + count}};
}

// NOLINTNEXTLINE(readability-identifier-naming)
void __ptovm_run_staged(long blocks, long ubBytes, const void *stream, const char *file,
                        unsigned line) {
  const std::string place = file + (":" + std::to_string(line));
  const std::unique_ptr<StagedKernel> kernel(std::exchange(staged, nullptr));
  if (!kernel) {
    fail("a launch", "what " + place + " launches is no __global__ function", 0);
    return;
  }
  const std::vector<uint64_t> &arguments = kernel->arguments;
  const LaunchHeader header{blocks, ubBytes, kernel->bytecode.count, arguments.size(),
                            place.size()};
  const bool hasEnded = ask("a launch", {Operation::Launch},
                            {{&header, sizeof header},
                             kernel->bytecode,
                             {arguments.data(), arguments.size() * sizeof(uint64_t)},
                             {place.data(), place.size()}})
                            .has_value();
  streams().with("a launch", stream, [&](StreamState &state) {
    if (!hasEnded)
      state.failure = ACL_ERROR_RT_AICORE_EXCEPTION;
  });
}

aclError aclrtCreateStream(aclrtStream *stream) { return streams().create(__func__, stream); }
aclError aclrtCreateStreamWithConfig(aclrtStream *stream, uint32_t, uint32_t) {
  return streams().create(__func__, stream);
}
aclError aclrtDestroyStream(aclrtStream stream) { return streams().destroy(__func__, stream); }
aclError aclrtDestroyStreamForce(aclrtStream stream) { return streams().destroy(__func__, stream); }
aclError aclrtSetStreamFailureMode(aclrtStream stream, uint64_t) {
  return streams().check(__func__, stream);
}
aclError aclrtSynchronizeStream(aclrtStream stream) { return synchronize(__func__, stream); }
aclError aclrtSynchronizeStreamWithTimeout(aclrtStream stream, int32_t) {
  return synchronize(__func__, stream);
}

aclError aclrtStreamQuery(aclrtStream stream, aclrtStreamStatus *status) {
  const aclError error = streams().check(__func__, stream);
  return error != ACL_SUCCESS ? error : give(__func__, status, ACL_STREAM_STATUS_COMPLETE);
}

aclError aclrtStreamWaitEvent(aclrtStream stream, aclrtEvent event) {
  const aclError error = streams().check(__func__, stream);
  return error != ACL_SUCCESS ? error : events().check(__func__, event);
}

aclError aclrtSynchronizeDevice() {
  aclError failure = ACL_SUCCESS;
  streams().withEach([&](StreamState &state) {
    if (state.failure != ACL_SUCCESS)
      failure = std::exchange(state.failure, ACL_SUCCESS);
  });
  return failure;
}

aclError aclrtSynchronizeDeviceWithTimeout(int32_t) { return aclrtSynchronizeDevice(); }

rtError_t rtStreamCreate(rtStream_t *stream, int32_t) { return streams().create(__func__, stream); }
rtError_t rtStreamDestroy(rtStream_t stream) { return streams().destroy(__func__, stream); }
rtError_t rtStreamSynchronize(rtStream_t stream) { return synchronize(__func__, stream); }

aclError aclrtCreateEvent(aclrtEvent *event) { return events().create(__func__, event); }
aclError aclrtCreateEventWithFlag(aclrtEvent *event, uint32_t) {
  return events().create(__func__, event);
}
aclError aclrtCreateEventExWithFlag(aclrtEvent *event, uint32_t) {
  return events().create(__func__, event);
}
aclError aclrtDestroyEvent(aclrtEvent event) { return events().destroy(__func__, event); }
aclError aclrtSynchronizeEvent(aclrtEvent event) { return events().check(__func__, event); }
aclError aclrtRecordEvent(aclrtEvent event, aclrtStream stream) {
  return setMoment(__func__, event, stream, std::chrono::steady_clock::now());
}
aclError aclrtResetEvent(aclrtEvent event, aclrtStream stream) {
  return setMoment(__func__, event, stream, std::nullopt);
}

aclError aclrtQueryEventStatus(aclrtEvent event, aclrtEventRecordedStatus *status) {
  const aclError error = events().check(__func__, event);
  return error != ACL_SUCCESS ? error : give(__func__, status, ACL_EVENT_RECORDED_STATUS_COMPLETE);
}

aclError aclrtEventElapsedTime(float *milliseconds, aclrtEvent start, aclrtEvent end) {
  Moment first;
  Moment last;
  if (events().with(__func__, start, [&](Moment &moment) { first = moment; }) != ACL_SUCCESS ||
      events().with(__func__, end, [&](Moment &moment) { last = moment; }) != ACL_SUCCESS)
    return ACL_ERROR_RT_PARAM_INVALID;
  if (!first || !last)
    return warn(__func__, "an event has not been recorded", ACL_ERROR_RT_PARAM_INVALID);
  return give(__func__, milliseconds,
              std::chrono::duration<float, std::milli>(*last - *first).count());
}
