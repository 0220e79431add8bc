// The host program's end of the socket. The device is a `ptovm` process, which the first request
// starts, so that no kernel can reach the host's memory. Threads may make requests at once.
#pragma once

#include "tools/acl/protocol.h"

#include <initializer_list>
#include <optional>
#include <string>

namespace ptovm::acl {

struct Payload {
  const void *bytes = nullptr;
  size_t count = 0;
};

/// Empty if the device refuses, having said why on standard error. `data` takes what it sends.
/// If the device has gone, this ends the program.
std::optional<uint64_t> ask(const char *call, Request request,
                            std::initializer_list<Payload> payloads = {}, void *data = nullptr);

/// For a call that a card would refuse too, and that has no other effect. Returns `code`.
int warn(const char *call, const std::string &message, int code);
/// For a call that a card might carry out, wrongly. The program's exit status will not be zero.
int fail(const char *call, const std::string &message, int code);

/// This thread's last complaint, once. Valid until its next call of this.
const char *takeComplaint();

} // namespace ptovm::acl
