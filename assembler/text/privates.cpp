#include "assembler/text/privates.h"

#include "isa/module/operands.h"
#include "isa/support/format.h"
#include "isa/table/private_address.h"

namespace ptovm {
namespace {

struct PrivateHead {
  Token name;
  ElementType type{};
  int64_t count = 0;
};

PrivateHead parsePrivateHead(OperandParser &parser) {
  PrivateHead head{parser.expect(Token::Kind::Name, "the name of the object, without %")};
  parser.expect(",");
  head.type = parser.parseType(types::scalars);
  parser.expect("[");
  head.count =
      parser.parseInteger("the number of elements", 0, maxPrivateBytes / bytesOf(head.type));
  parser.expect("]");
  return head;
}

Scalar parseElementValue(OperandParser &parser, ElementType type) {
  const Token first = parser.peek();
  const Scalar value =
      isInteger(type) ? Scalar::ofInteger(parser.parseInteger()) : parser.parseConstant();
  if (!canHold(type, value))
    throw SyntaxError{parser.since(first), formatText("the object is {}, which cannot hold {}",
                                                      nameOf(type), toString(value))};
  return coerce(value, type);
}

} // namespace

void PrivateParser::parseHead(const Statement &statement, OperandParser &parser) {
  const auto [name, type, count] = parsePrivateHead(parser);
  if (names_.symbols.privates.contains(name.content()))
    throw SyntaxError{name.text, formatText("private object {} is already defined", name.text)};
  declared_[&statement] = builder_.addPrivate(
      {.name = name.content(), .bytes = bytesOf(type, count), .location = statement.location});
}

void PrivateParser::parseContents(const Statement &statement, OperandParser &parser) {
  const auto found = declared_.find(&statement);
  if (found == declared_.end())
    return;
  PrivateDecl &object = builder_.privateObject(found->second);
  const ElementType type = parsePrivateHead(parser).type;
  int64_t listed = 0;
  if (parser.accept("="))
    parser.parseList("{}", [&] {
      const Scalar value = parseElementValue(parser, type);
      object.contents.resize(static_cast<size_t>(bytesOf(type, listed + 1)));
      storeElement(object.contents.data(), listed++, value);
    });
  parser.parseOptions(".private", "constant", [&](llvm::StringRef) {
    object.isConstant = parser.parseWord<bool>("off on", "value of constant=");
  });
}

void PrivateParser::parseVariable(OperandParser &parser) {
  std::string name = parser.parseText();
  parser.expect(",");
  const ElementType type = parser.parseType(types::scalars);
  const bool isPointer = parser.accept("*");
  parser.expect(",");
  std::variant<Value, PrivateId> home;
  if (parser.accept("[")) {
    home = names_.privateObject(parser.expect(Token::Kind::Name, "a private object"));
    parser.expect("]");
  } else {
    home = parser.parseValue();
  }
  std::array<LabelId, 2> range{};
  for (LabelId &label : range) {
    parser.expect(",");
    label = builder_.labelAt(
        static_cast<CodeIndex>(parser.parseInteger("the number of an instruction", 0, UINT32_MAX)));
  }
  parser.expectEnd();
  builder_.addVariable(std::move(name), type, isPointer, home, range[0], range[1]);
}

} // namespace ptovm
