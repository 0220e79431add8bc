#include "tools/support/options.h"

#include "interp/state/fault.h"
#include "isa/support/text.h"
#include "isa/support/words.h"

#include <llvm/Support/MathExtras.h>

namespace ptovm {
namespace {

std::optional<uint64_t> readCount(llvm::StringRef text) {
  uint64_t value = 0;
  if (text.consume_front_insensitive("0x"))
    return text.getAsInteger(16, value) ? std::nullopt : std::optional(value);
  if (text.consumeInteger(10, value))
    return std::nullopt;
  if (text.empty())
    return value;
  uint8_t exponent = 0;
  bool overflowed = !text.consume_front_insensitive("e") || text.getAsInteger(10, exponent);
  for (; exponent > 0 && !overflowed; --exponent)
    value = llvm::SaturatingMultiply<uint64_t>(value, 10, &overflowed);
  return overflowed ? std::nullopt : std::optional(value);
}

} // namespace

Option &Option::repeatable() {
  isRepeatable = true;
  return *this;
}

Option &Option::required() {
  isRequired = true;
  return *this;
}

llvm::StringRef Option::mainName() const {
  return llvm::StringRef(names).substr(names.rfind(',') + 1);
}

void Option::take(llvm::StringRef value) const {
  try {
    handle(value);
  } catch (const Fault &fault) {
    throw Fault(fault.code, formatText("{}: {}", mainName(), fault.message), fault.help);
  }
}

Option &OptionList::add(std::string names, std::string valueName, std::string help,
                        Option::Handler handle) {
  options_.push_back({std::move(names), std::move(valueName), std::move(help), std::move(handle)});
  return options_.back();
}

Option &OptionList::toggle(std::string names, std::string help, bool &value) {
  return add(std::move(names), "", std::move(help), [&value](llvm::StringRef) { value = true; });
}

Option &OptionList::text(std::string names, std::string valueName, std::string help,
                         std::string &value) {
  return add(std::move(names), std::move(valueName), std::move(help),
             [&value](llvm::StringRef typed) { value = typed.str(); });
}

Option &OptionList::texts(std::string names, std::string valueName, std::string help,
                          std::vector<std::string> &values) {
  return add(std::move(names), std::move(valueName), std::move(help),
             [&values](llvm::StringRef typed) { values.push_back(typed.str()); })
      .repeatable();
}

Option &OptionList::number(std::string names, std::string help, uint64_t &value, uint64_t least,
                           uint64_t most) {
  return add(std::move(names), "N", std::move(help), [&value, least, most](llvm::StringRef typed) {
    value = parseCount(typed, least, most);
  });
}

void OptionList::recording(std::vector<std::string> &words, const std::function<void()> &declare) {
  const size_t first = options_.size();
  declare();
  for (Option &option : llvm::drop_begin(options_, first))
    option.handle = [&words, plain = option](llvm::StringRef typed) {
      plain.handle(typed);
      if (!plain.isPositional())
        words.push_back(plain.mainName().str());
      if (!plain.valueName.empty())
        words.push_back(typed.str());
    };
}

Option &OptionList::named(llvm::StringRef name) {
  const auto option = std::ranges::find(options_, name, &Option::mainName);
  if (option == options_.end())
    throw Fault(Code::Input, formatText("{} is no option here", name));
  return *option;
}

uint64_t parseCount(llvm::StringRef text, uint64_t least, uint64_t most) {
  const std::optional<uint64_t> value = readCount(text);
  if (!value || *value < least || *value > most)
    throw Fault(Code::Input,
                formatText("expected a whole number from {} to {}, not '{}'", least, most, text));
  return *value;
}

size_t parseChoice(llvm::StringRef text, llvm::StringRef words) {
  if (const std::optional<size_t> position = findWord(words, text))
    return *position;
  throw Fault(Code::Input,
              formatText("expected one of {}, not '{}'", replaceEvery(words, " ", ", "), text));
}

std::pair<std::string, std::string> parseAssignment(llvm::StringRef text, llvm::StringRef form) {
  const auto [name, value] = text.split('=');
  if (name.empty() || value.empty())
    throw Fault(Code::Input, formatText("expected {}, not '{}'", form, text));
  return {name.str(), value.str()};
}

} // namespace ptovm
