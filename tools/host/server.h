// The device of a program that `ptovm cc` has built.
#pragma once

namespace ptovm {

/// Answers the requests on `socket`, until the program closes it or ends.
void serveHostProgram(int socket, bool colour);

} // namespace ptovm
