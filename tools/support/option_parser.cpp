// No other file includes CLI11, which is slow to compile.
#include "tools/support/option_parser.h"

#include "interp/state/fault.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <map>

namespace ptovm {
namespace {

CLI::Option *addToParser(CLI::App &parser, const Option &option) {
  CLI::Option *added = option.valueName.empty()
                           ? parser.add_flag(option.names, option.help)->disable_flag_override()
                           : parser.add_option(option.names, CLI::callback_t(), option.help);
  if (option.isPositional() && option.isRepeatable)
    added->expected(1, -1)->allow_extra_args();
  else if (!option.isPositional() && !option.valueName.empty())
    added->type_name(option.valueName)
        ->option_text(option.valueName + (option.isRepeatable ? " ..." : ""));
  return added->take_all()->required(option.isRequired);
}

} // namespace

std::optional<std::string> parseOptions(const OptionList &options,
                                        llvm::ArrayRef<std::string> words, llvm::StringRef command,
                                        llvm::StringRef summary) {
  CLI::App parser(summary.str(), formatText("ptovm {}", command));
  std::map<const CLI::Option *, const Option *> declared;
  for (const Option &option : options.all())
    declared[addToParser(parser, option)] = &option;

  try {
    parser.parse(std::vector<std::string>(words.rbegin(), words.rend()));
  } catch (const CLI::CallForHelp &) {
    return parser.help();
  } catch (const CLI::ParseError &error) {
    const auto [name, complaint] = llvm::StringRef(error.what()).split(": 1 required");
    throw Fault(Code::Input,
                complaint.empty() ? error.what() : formatText("{} needs a value", name),
                formatText("see 'ptovm {} --help'", command));
  }

  std::map<const CLI::Option *, size_t> taken;
  for (const CLI::Option *given : parser.parse_order())
    if (const size_t next = taken[given]++; next < given->results().size())
      declared.at(given)->take(given->results()[next]);
  return std::nullopt;
}

} // namespace ptovm
