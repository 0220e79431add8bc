// A command's options as plain data, which the parser, the man page and bash completion all read.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <functional>
#include <limits>
#include <string>
#include <vector>

namespace ptovm {

struct Option {
  /// Takes the value as typed, and throws a `Fault` with `Code::Input` if it will not do.
  using Handler = std::function<void(llvm::StringRef)>;

  std::string names;     ///< `--seed`, `-o,--output`, or `PROGRAM` for a positional argument.
  std::string valueName; ///< `N`, `FILE`, or choices such as `eager|lazy`. Empty for a switch.
  std::string help;
  Handler handle;
  bool isRepeatable = false;
  bool isRequired = false;

  Option &repeatable();
  Option &required();
  bool isPositional() const { return names[0] != '-'; }
  /// The last of the names.
  llvm::StringRef mainName() const;
  /// Calls `handle`, and puts the option's name before its complaint.
  void take(llvm::StringRef value) const;
};

/// The variables and handlers given to it must live as long as the command.
class OptionList {
public:
  Option &add(std::string names, std::string valueName, std::string help, Option::Handler handle);
  Option &toggle(std::string names, std::string help, bool &value);
  Option &text(std::string names, std::string valueName, std::string help, std::string &value);
  Option &texts(std::string names, std::string valueName, std::string help,
                std::vector<std::string> &values);
  Option &number(std::string names, std::string help, uint64_t &value, uint64_t least = 0,
                 uint64_t most = std::numeric_limits<uint64_t>::max());

  /// Each option that `declare` adds will append itself to `words` when the user gives it.
  void recording(std::vector<std::string> &words, const std::function<void()> &declare);

  /// The option whose last name this is. Refuses a name that none has.
  Option &named(llvm::StringRef name);

  llvm::ArrayRef<Option> all() const { return options_; }

private:
  std::vector<Option> options_;
};

/// Decimal, `0x` hexadecimal, or a power of ten such as `1e9`.
uint64_t parseCount(llvm::StringRef text, uint64_t least = 0,
                    uint64_t most = std::numeric_limits<uint64_t>::max());

/// The position of `text` among the space-separated `words`.
size_t parseChoice(llvm::StringRef text, llvm::StringRef words);

/// Splits `NAME=VALUE` at its first `=`. `form` says in a message what was wanted.
std::pair<std::string, std::string> parseAssignment(llvm::StringRef text, llvm::StringRef form);

} // namespace ptovm
