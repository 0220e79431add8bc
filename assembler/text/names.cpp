#include "assembler/text/names.h"

#include "assembler/builder/vendor_names.h"
#include "isa/support/format.h"
#include "isa/support/suggest.h"

#include <algorithm>

namespace ptovm {
namespace {

std::optional<Scalar> findBuiltInConstant(llvm::StringRef name) {
  if (name.equals_insensitive("inf"))
    return Scalar{0x7FF0000000000000, ElementType::F64};
  if (name.equals_insensitive("nan"))
    return canonicalNaN;
  if (uint8_t id = 0; name.consume_front_insensitive("event_id") && !name.getAsInteger(10, id))
    return Scalar::ofInteger(id);
  return std::nullopt;
}

} // namespace

Names::Names(const Module &module, const Symbols &symbols) : module(module), symbols(symbols) {
  for (const Constant &constant : module.constants)
    constants[constant.name].values = {{StatementId{}, constant.value}};
}

Names::Names(ModuleBuilder &builder) : Names(builder.module(), builder.symbols()) {
  builder_ = &builder;
  nestingLimit = builder.options().limits.nesting;
}

void Names::failQuietlyOn(const Token &name) const {
  if (failed.contains(name.text))
    throw SyntaxError{name.text};
}

Scalar Names::constant(const Token &name) {
  const std::string key = name.content();
  if (!constants.contains(key)) {
    if (const std::optional<Scalar> value = findBuiltInConstant(key))
      return *value;
    if (lookAhead)
      lookAhead(name);
  }
  if (const auto found = constants.find(key); found != constants.end()) {
    const auto &values = found->second.values;
    const auto later =
        std::ranges::upper_bound(values, position, {}, &std::pair<StatementId, Scalar>::first);
    if (later == values.begin())
      throw SyntaxError{name.text, quoteSource(key) + " is used before its first .set"};
    return std::prev(later)->second;
  }
  failQuietlyOn(name);
  if (symbols.globals.contains(key))
    throw SyntaxError{name.text, quoteSource(key) + " is a tensor, but a number is expected here",
                      "ldgm reads an element into a register"};
  Suggester near(key);
  for (const auto &entry : constants)
    near.consider(entry.getKey());
  if (symbols.privates.contains(key))
    near.consider("&" + key);
  std::string hint = symbols.locals.contains(key) ? "; did you mean '%" + key + "'?" : near.hint();
  if (hint.empty())
    hint = hintForVendorRegister(key);
  throw SyntaxError{name.text, formatText("unknown constant {}{}", quoteSource(key), hint)};
}

GlobalId Names::global(const Token &name) const {
  const std::string key = name.content();
  if (const auto found = symbols.globals.find(key); found != symbols.globals.end())
    return found->second;
  failQuietlyOn(name);
  Suggester near(key);
  for (const Global &global : module.globals)
    near.consider(global.name);
  for (const ViewDecl &view : module.views)
    near.consider("%" + view.name);
  throw SyntaxError{name.text, formatText("unknown tensor {}{}", quoteSource(key), near.hint())};
}

PrivateId Names::privateObject(const Token &name) const {
  const std::string key = name.content();
  if (const auto found = symbols.privates.find(key); found != symbols.privates.end())
    return found->second;
  failQuietlyOn(name);
  Suggester near(key);
  for (const PrivateDecl &object : module.privates)
    near.consider(object.name);
  throw SyntaxError{name.text,
                    formatText("unknown private object {}{}", quoteSource(key), near.hint())};
}

const Symbol *Names::findLocal(const Token &name) const {
  const auto found = symbols.locals.find(name.content());
  return found == symbols.locals.end() ? nullptr : &found->second;
}

const Symbol &Names::requireLocal(const Token &name, const Symbol &sample) const {
  const Symbol *symbol = findLocal(name);
  if (symbol && symbol->index() == sample.index())
    return *symbol;
  failQuietlyOn(name);
  if (symbol)
    throw SyntaxError{name.text, formatText("{} is {}, but {} is expected here", name.text,
                                            kindOf(*symbol), kindOf(sample))};
  Suggester near(name.content());
  for (const auto &entry : symbols.locals)
    if (entry.second.index() == sample.index())
      near.consider(entry.getKey());
  std::string hint =
      std::holds_alternative<RegisterId>(sample) ? hintForVendorRegister(name.content()) : "";
  if (hint.empty())
    hint = near.hint("%");
  throw SyntaxError{name.text, formatText("unknown {} {}{}", kindOf(sample).split(' ').second,
                                          quoteSource(name.text), hint)};
}

RegisterId Names::reg(const Token &name) {
  if (builder_ && !findLocal(name) && !failed.contains(name.text))
    return builder_->addRegister(name.content());
  return local<RegisterId>(name);
}

ViewId Names::view(const Token &name) const {
  const auto current = currentViews.find(name.content());
  return current == currentViews.end() ? local<ViewId>(name) : current->second;
}

} // namespace ptovm
