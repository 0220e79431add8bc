#pragma once

#include "isa/diag/diagnostic.h"
#include "isa/support/format.h"

#include <exception>

namespace ptovm {

/// Stops the run. The machine catches it and adds the line, the core and the pipe.
struct Fault : std::exception {
  Fault(Code code, std::string message, std::string help = {})
      : code(code), message(std::move(message)), help(std::move(help)) {}
  const char *what() const noexcept override { return message.c_str(); }
  /// As a finding that has no site yet.
  Diagnostic toDiagnostic() const { return Diagnostic(code, message).withHelp(help); }

  Code code;
  std::string message;
  std::string help;
};

} // namespace ptovm
