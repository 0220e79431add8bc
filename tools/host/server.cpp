#include "tools/host/server.h"

#include "interp/state/fault.h"
#include "isa/diag/render.h"
#include "isa/support/text.h"
#include "tools/acl/protocol.h"
#include "tools/host/launcher.h"

#include <chrono>
#include <csignal>
#include <poll.h>
#include <unistd.h>

namespace ptovm {
namespace {

using acl::Operation;
using acl::Reply;

struct ProgramHasGone : std::exception {};

class HostSocket {
public:
  explicit HostSocket(int descriptor) : descriptor_(descriptor) {}

  void receive(void *bytes, size_t count) const {
    if (!acl::receiveAll(descriptor_, bytes, count))
      throw ProgramHasGone();
  }

  std::string receiveText(size_t count) const {
    std::string text(count, '\0');
    receive(text.data(), count);
    return text;
  }

  void discard(size_t count) const {
    while (count > 0)
      count -= receiveText(std::min<size_t>(count, pageBytes)).size();
  }

  void send(Reply reply, const void *payload = nullptr) const {
    if (!acl::sendAll(descriptor_, &reply, sizeof reply) ||
        (payload && !acl::sendAll(descriptor_, payload, reply.value)))
      throw ProgramHasGone();
  }

  void sendText(Reply::Kind kind, llvm::StringRef text) const {
    if (!text.empty())
      send({kind, 0, text.size()}, text.data());
  }

  /// A kernel may run for long after its program has been killed.
  void requireProgram() {
    const auto now = std::chrono::steady_clock::now();
    if (now < nextLook_)
      return;
    nextLook_ = now + std::chrono::milliseconds(100);
    if (pollfd watched{descriptor_, POLLRDHUP, 0}; poll(&watched, 1, 0) > 0)
      throw ProgramHasGone();
  }

  /// In the new process, this then stands for the socket that the program has sent.
  void fork() {
    const int sent = acl::DescriptorMessage().receive(descriptor_);
    if (sent >= 0 && ::fork() == 0)
      dup2(sent, descriptor_);
    close(sent);
  }

private:
  int descriptor_;
  std::chrono::steady_clock::time_point nextLook_;
};

class HostServer {
public:
  HostServer(HostSocket &socket, HostOptions options, bool colour)
      : socket_(socket), options_(std::move(options)), colour_(colour),
        allocations_(options_.assembly.limits.memoryBytes),
        launcher_(options_, surroundings_, colour) {}

  void answerNext() {
    acl::Request request;
    socket_.receive(&request, sizeof request);
    if (request.operation == Operation::Fork)
      return socket_.fork();
    try {
      socket_.send(answer(request));
    } catch (const Fault &fault) {
      socket_.send(report(request, fault.toDiagnostic()));
    }
  }

private:
  Reply answer(const acl::Request &request) {
    const GmAddress to(static_cast<int64_t>(request.to));
    const GmAddress from(static_cast<int64_t>(request.from));
    Reply done{Reply::Kind::Done};
    switch (request.operation) {
    case Operation::Allocate:
      done.value = static_cast<uint64_t>(allocations_.allocate(request.bytes).raw());
      break;
    case Operation::Free:
      allocations_.free(to);
      break;
    case Operation::Write:
      write(to, request.bytes);
      break;
    case Operation::Read:
      socket_.send({Reply::Kind::Data, 0, request.bytes},
                   allocations_.bytesAt(from, request.bytes).data());
      break;
    case Operation::Copy:
      std::memmove(allocations_.bytesToWrite(to, request.bytes).data(),
                   allocations_.bytesAt(from, request.bytes).data(), request.bytes);
      break;
    case Operation::Fill:
      std::memset(allocations_.bytesToWrite(to, request.bytes).data(),
                  static_cast<int>(request.from), request.bytes);
      break;
    case Operation::Room:
      done.value = request.from != 0 ? allocations_.capacity() : allocations_.room();
      break;
    case Operation::Launch:
      return launch();
    default:
      Diagnostic complaint(Code::Input, validText(socket_.receiveText(request.bytes)));
      complaint.severity =
          request.operation == Operation::Warn ? Severity::Warning : Severity::Error;
      return report(request, std::move(complaint));
    }
    return done;
  }

  void write(GmAddress to, uint64_t count) {
    try {
      socket_.receive(allocations_.bytesToWrite(to, count).data(), count);
    } catch (const Fault &) {
      socket_.discard(count);
      throw;
    }
  }

  Reply launch() {
    acl::LaunchHeader header;
    socket_.receive(&header, sizeof header);
    Launch launch{socket_.receiveText(header.bytecodeBytes),
                  std::vector<uint64_t>(header.argumentCount), header.blocks, header.ubBytes};
    socket_.receive(launch.arguments.data(), header.argumentCount * sizeof(uint64_t));
    launch.place = validText(socket_.receiveText(header.placeBytes));
    const LaunchOutcome outcome = launcher_.run(
        launch, allocations_,
        {[&](llvm::StringRef line) { socket_.sendText(Reply::Kind::Output, line.str() + "\n"); },
         [&](const Machine *) { socket_.requireProgram(); }});
    socket_.sendText(Reply::Kind::Output, std::exchange(output_, {}));
    socket_.sendText(Reply::Kind::Remark, outcome.report);
    return {outcome.hasFinished ? Reply::Kind::Done : Reply::Kind::Failed,
            static_cast<uint32_t>(outcome.verdict)};
  }

  /// A finding about a call of the host. Running out of memory is for the program to handle.
  Reply report(const acl::Request &request, Diagnostic finding) const {
    if (!finding.isError() && llvm::is_contained(options_.run.run.allowed, finding.code))
      return {Reply::Kind::Failed};
    if (options_.run.run.strict)
      finding.severity = Severity::Error;
    finding.message = formatText("{}: {}", request.call.data(), finding.message);
    socket_.sendText(Reply::Kind::Remark, renderToString({finding}, {}, colour_));
    return {Reply::Kind::Failed,
            static_cast<uint32_t>(finding.isError() ? Verdict::Error : Verdict::Ok)};
  }

  HostSocket &socket_;
  HostOptions options_;
  bool colour_;
  std::string output_; ///< What a launch saves as `-`.
  llvm::raw_string_ostream outputStream_{output_};
  Surroundings surroundings_{outputStream_};
  Allocations allocations_;
  Launcher launcher_;
};

void serveUntilFailure(HostSocket &socket, bool colour) {
  Diagnostic failure(Code::Limit, "the host is out of memory");
  try {
    HostServer server(socket, HostOptions::parse(std::getenv("PTOVM_OPTIONS")), colour);
    for (;;)
      server.answerNext();
  } catch (const Fault &fault) {
    failure = fault.toDiagnostic();
  } catch (const std::bad_alloc &) {
    failure.severity = Severity::Error;
  }
  socket.sendText(Reply::Kind::Remark, renderToString({failure}, {}, colour));
  socket.send({Reply::Kind::Fatal});
}

} // namespace

void serveHostProgram(int socket, bool colour) {
  std::signal(SIGCHLD, SIG_IGN); // Nothing waits for the copies that serve forked programs.
  try {
    HostSocket hostSocket(socket);
    serveUntilFailure(hostSocket, colour);
  } catch (const ProgramHasGone &) {
    return;
  }
}

} // namespace ptovm
