// What a host program and the ptovm process that is its device say to each other, over a socket.
// Both come from one build, so the records travel as they lie in memory.
#pragma once

#include <array>
#include <cerrno>
#include <cstdint>
#include <cstring>
#include <sys/socket.h>

namespace ptovm::acl {

/// The argument that makes `ptovm` serve the socket on its standard input.
inline constexpr const char *serveArgument = "--serve-host-program";

/// No pointer of the host is so large, so an address tells its side.
inline constexpr uint64_t firstDeviceAddress = uint64_t{1} << 48;

enum class Operation : uint64_t {
  Allocate, ///< `bytes`. The result is the address.
  Free,     ///< `to`.
  Write,    ///< `to`, and then `bytes` bytes follow.
  Read,     ///< `bytes` at `from`, which come as `Data`.
  Copy,     ///< `bytes` from `from` to `to`.
  Fill,     ///< `bytes` at `to`, with the byte `from`.
  Room,     ///< The result is the size of GM if `from` is set, else what is left of it.
  Launch,   ///< A `LaunchHeader` follows.
  Warn,     ///< A message of `bytes` bytes follows.
  Fail,     ///< Likewise.
  Fork,     ///< A socket follows, on which a copy of the device then serves.
};

struct Request {
  Operation operation{};
  uint64_t to = 0;
  uint64_t from = 0;
  uint64_t bytes = 0;
  std::array<char, 48> call{}; ///< The function that the program called, for messages.
};

/// The bytecode, the arguments and the place of the launch follow it.
struct LaunchHeader {
  int64_t blocks = 0;
  int64_t ubBytes = 0;
  uint64_t bytecodeBytes = 0;
  uint64_t argumentCount = 0;
  uint64_t placeBytes = 0;
};

/// A request gets any number of these, of which the last is `Done` or `Failed`.
struct Reply {
  /// `value` bytes follow each of the first three. `Fatal` ends the program.
  enum class Kind : uint32_t { Output, Remark, Data, Done, Failed, Fatal };
  Kind kind{};
  uint32_t status = 0; ///< What `ptovm run` would exit with.
  uint64_t value = 0;
};

/// False if the other side has gone, or the bytes cannot be reached.
template <typename Byte, typename Transfer>
bool transferAll(Byte *bytes, size_t count, Transfer transfer) {
  while (count > 0) {
    const ssize_t done = transfer(bytes, count);
    if (done < 0 && errno == EINTR)
      continue;
    if (done <= 0)
      return false;
    bytes += done;
    count -= static_cast<size_t>(done);
  }
  return true;
}

inline bool sendAll(int socket, const void *bytes, size_t count) {
  return transferAll(static_cast<const char *>(bytes), count, [&](const char *at, size_t rest) {
    return send(socket, at, rest, MSG_NOSIGNAL);
  });
}

inline bool receiveAll(int socket, void *bytes, size_t count) {
  return transferAll(static_cast<char *>(bytes), count,
                     [&](char *at, size_t rest) { return recv(socket, at, rest, MSG_WAITALL); });
}

/// A message of one byte that carries a file descriptor.
class DescriptorMessage {
public:
  DescriptorMessage() = default;
  DescriptorMessage(const DescriptorMessage &) = delete;
  DescriptorMessage &operator=(const DescriptorMessage &) = delete;

  bool send(int socket, int descriptor) {
    cmsghdr *header = CMSG_FIRSTHDR(&message_);
    header->cmsg_len = CMSG_LEN(sizeof descriptor);
    header->cmsg_level = SOL_SOCKET;
    header->cmsg_type = SCM_RIGHTS;
    std::memcpy(CMSG_DATA(header), &descriptor, sizeof descriptor);
    return sendmsg(socket, &message_, MSG_NOSIGNAL) == 1;
  }

  /// Negative if none came.
  int receive(int socket) {
    int descriptor = -1;
    if (recvmsg(socket, &message_, 0) == 1)
      if (cmsghdr *header = CMSG_FIRSTHDR(&message_))
        std::memcpy(&descriptor, CMSG_DATA(header), sizeof descriptor);
    return descriptor;
  }

private:
  char byte_ = 0;
  iovec data_{&byte_, 1};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control_{};
  msghdr message_{.msg_iov = &data_,
                  .msg_iovlen = 1,
                  .msg_control = control_.data(),
                  .msg_controllen = control_.size()};
};

} // namespace ptovm::acl
