#include "tools/acl/connection.h"

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <dlfcn.h>
#include <mutex>
#include <pthread.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>
#include <utility>

namespace ptovm::acl {
namespace {

constexpr int unusableStatus = 2;

// None of these has a destructor, so a program's own static objects may use the device.
std::mutex connectionMutex;
int deviceSocket = -1;
int socketForChild = -1; ///< While the program forks.
pid_t deviceProcess = 0; ///< Zero in a forked child, whose device is not its own child.
const char *libraryFile = nullptr;
std::atomic<int> firstBadStatus = 0;
thread_local std::array<char, 512> lastComplaint;
thread_local bool hasComplaint = false;

[[noreturn]] void leave() {
  std::fflush(nullptr);
  _exit(unusableStatus);
}

[[noreturn]] void leaveBecause(const std::string &why) {
  std::fflush(stdout);
  std::fprintf(stderr, "error: %s\n", why.c_str());
  leave();
}

/// Beside this library in a build tree, and else where both were installed.
std::string findPtovm() {
  std::string folder = libraryFile ? libraryFile : "";
  folder.resize(folder.rfind('/') + 1);
  const std::string beside = folder + "ptovm";
  return access(beside.c_str(), X_OK) == 0 ? beside : folder + PTOVM_BINARY_FROM_RUNTIME "/ptovm";
}

std::array<int, 2> makeSockets() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    leaveBecause(std::string("cannot make a socket for ptovm: ") + std::strerror(errno));
  return ends;
}

void startDevice() {
  const auto [ours, theirs] = makeSockets();
  std::string program = findPtovm();
  std::string argument = serveArgument;
  const std::array<char *, 3> words{program.data(), argument.data(), nullptr};
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, theirs, STDIN_FILENO);
  // Ctrl-C is for the program, which may survive it. The device ends when the socket closes.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  const int error =
      posix_spawn(&deviceProcess, program.c_str(), &files, &attributes, words.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  close(theirs);
  if (error != 0)
    leaveBecause("cannot start '" + program + "', which runs the kernels: " + std::strerror(error));
  deviceSocket = ours;
}

void receiveOrLeave(const char *call, void *bytes, size_t count) {
  errno = 0;
  if (!receiveAll(deviceSocket, bytes, count))
    leaveBecause(call + std::string(errno == EFAULT ? ": the host's memory cannot be written there"
                                                    : ": ptovm, which runs the kernels, has gone"));
}

void remember(const std::string &complaint) {
  std::snprintf(lastComplaint.data(), lastComplaint.size(), "%s", complaint.c_str());
  hasComplaint = true;
}

void passOnText(const char *call, Reply reply) {
  std::string text(reply.value, '\0');
  receiveOrLeave(call, text.data(), text.size());
  if (reply.kind == Reply::Kind::Remark) {
    std::fflush(stdout);
    remember(text.substr(0, text.find('\n')));
  }
  std::fwrite(text.data(), 1, text.size(), reply.kind == Reply::Kind::Remark ? stderr : stdout);
}

std::optional<uint64_t> awaitResult(const char *call, void *data) {
  for (Reply reply;;) {
    receiveOrLeave(call, &reply, sizeof reply);
    if (firstBadStatus == 0)
      firstBadStatus = static_cast<int>(reply.status);
    switch (reply.kind) {
    case Reply::Kind::Output:
    case Reply::Kind::Remark:
      passOnText(call, reply);
      break;
    case Reply::Kind::Data:
      receiveOrLeave(call, data, reply.value);
      break;
    case Reply::Kind::Done:
      return reply.value;
    case Reply::Kind::Failed:
      return std::nullopt;
    case Reply::Kind::Fatal:
      leave();
    }
  }
}

/// The child gets a copy of the device, as it does of the memory. Death tests rely on that.
void beforeFork() {
  connectionMutex.lock();
  if (deviceSocket < 0)
    return;
  const auto [ours, theirs] = makeSockets();
  const Request request{Operation::Fork};
  if (sendAll(deviceSocket, &request, sizeof request))
    DescriptorMessage().send(deviceSocket, theirs);
  close(theirs);
  socketForChild = ours;
}

void afterForkInParent() {
  if (socketForChild >= 0)
    close(std::exchange(socketForChild, -1));
  connectionMutex.unlock();
}

void afterForkInChild() {
  if (deviceSocket >= 0)
    close(std::exchange(deviceSocket, std::exchange(socketForChild, -1)));
  deviceProcess = 0;
  firstBadStatus = 0;
  connectionMutex.unlock();
}

void atProgramExit(int status, void *) {
  if (const std::unique_lock lock(connectionMutex, std::try_to_lock); lock && deviceProcess != 0) {
    shutdown(deviceSocket, SHUT_RDWR);
    waitpid(std::exchange(deviceProcess, 0), nullptr, 0);
  }
  if (status != 0 || firstBadStatus == 0)
    return;
  std::fflush(stdout);
  std::fprintf(stderr, "failed: the exit status is %d because of what ptovm reported\n",
               firstBadStatus.load());
  // glibc goes on with the remaining handlers, under the new status.
  std::exit(firstBadStatus);
}

/// It runs before the program's own constructors, so the exit handler runs after its destructors.
__attribute__((constructor)) void whenLoaded() {
  // The path may be relative to a working folder that the program then leaves.
  if (Dl_info info{}; dladdr(&deviceSocket, &info) != 0)
    libraryFile = realpath(info.dli_fname, nullptr);
  pthread_atfork(beforeFork, afterForkInParent, afterForkInChild);
  on_exit(atProgramExit, nullptr);
}

int complain(const char *call, Operation operation, const std::string &message, int code) {
  ask(call, {.operation = operation, .bytes = message.size()}, {{message.data(), message.size()}});
  remember(call + (": " + message));
  return code;
}

} // namespace

std::optional<uint64_t> ask(const char *call, Request request,
                            std::initializer_list<Payload> payloads, void *data) {
  const std::scoped_lock lock(connectionMutex);
  if (deviceSocket < 0)
    startDevice();
  std::snprintf(request.call.data(), request.call.size(), "%s", call);
  // A device that has gone may have left its reason to be read.
  if (sendAll(deviceSocket, &request, sizeof request))
    for (const auto [bytes, count] : payloads)
      if (!sendAll(deviceSocket, bytes, count) && errno == EFAULT)
        leaveBecause(call + std::string(": the host's memory cannot be read there"));
  return awaitResult(call, data);
}

int warn(const char *call, const std::string &message, int code) {
  return complain(call, Operation::Warn, message, code);
}

int fail(const char *call, const std::string &message, int code) {
  return complain(call, Operation::Fail, message, code);
}

const char *takeComplaint() {
  return std::exchange(hasComplaint, false) ? lastComplaint.data() : nullptr;
}

} // namespace ptovm::acl
