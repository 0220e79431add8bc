#include "assembler/pto/syntax/parser.h"

#include "assembler/pto/syntax/error.h"
#include "assembler/pto/syntax/generic_form.h"
#include "assembler/pto/syntax/micro_ops.h"
#include "assembler/pto/syntax/token_stream.h"
#include "isa/support/format.h"

#include <llvm/Support/SaveAndRestore.h>

namespace ptovm::ir {
namespace {

constexpr int64_t mostResults = 4096;

/// The bare words that go on with an op instead of starting the next one.
bool continuesOp(llvm::StringRef word) {
  return findWord(
             "ins outs sizes valid to aiv_subblockid all single_cache_line true false overflow "
             "fastmath eq ne slt sle sgt sge ult ule ugt uge oeq ogt oge olt ole one ord ueq "
             "une uno to_nearest_even dense",
             word.split('<').first)
      .has_value();
}

class OpParser {
public:
  OpParser(llvm::StringRef text, File &file, llvm::function_ref<void(llvm::StringRef)> checkName)
      : in_(tokenize(text), file.types), file_(file), checkName_(checkName) {}

  void parseFile() {
    while (!in_.at(TokenKind::End)) {
      if (atAlias())
        alias();
      else
        file_.ops.push_back(op());
    }
  }

private:
  bool atAlias() const {
    return (in_.at(TokenKind::Attribute) || in_.at(TokenKind::Type)) && in_.peek(1).is("=");
  }

  void alias() {
    const llvm::StringRef name = in_.take();
    in_.expect("=");
    if (name.starts_with("!"))
      file_.types.defineAlias(name, *in_.type());
    else if (in_.at("loc"))
      file_.locationAliases[name] = in_.location();
    else
      in_.attributeValue();
  }

  llvm::SaveAndRestore<unsigned> descend() {
    if (depth_ >= maxNesting)
      throw Error(in_.peek().text, formatText("this nests more than {} deep", maxNesting));
    return {depth_, depth_ + 1};
  }

  /// Whether `%a, %b:2 =` comes next.
  bool atResults() const {
    for (size_t ahead = 0; in_.peek(ahead).kind == TokenKind::Value; ++ahead) {
      const bool hasCount =
          in_.peek(ahead + 1).is(":") && in_.peek(ahead + 2).kind == TokenKind::Number;
      ahead += hasCount ? 3 : 1;
      if (!in_.peek(ahead).is(","))
        return in_.peek(ahead).is("=");
    }
    return false;
  }

  Definition result() {
    Definition defined{in_.expect(TokenKind::Value, "a result")};
    if (in_.accept(":")) {
      const Attr count{{}, in_.expect(TokenKind::Number, "the number of results")};
      if (count.integer() < 1 || count.integer() > mostResults)
        throw Error(count.text, formatText("an op has from 1 to {} results", mostResults));
      defined.count = static_cast<uint32_t>(count.integer());
    }
    return defined;
  }

  Op op() {
    Op parsed;
    if (in_.at(TokenKind::Value))
      in_.listUntil("=", [&] { parsed.results.push_back(result()); });
    const bool isGeneric = in_.at(TokenKind::String);
    parsed.name = isGeneric ? in_.take().trim('"') : in_.expect(TokenKind::Word, "an op");
    checkName_(parsed.name);
    if (isGeneric)
      genericForm(parsed);
    else
      customForm(parsed);
    parsed.location = in_.location();
    return parsed;
  }

  Use use() { return {in_.expect(TokenKind::Value, "a value")}; }

  Definition argument() {
    Definition defined{in_.expect(TokenKind::Value, "an argument")};
    in_.expect(":");
    defined.type = in_.type();
    std::vector<Attr> ignored;
    in_.dictionary(ignored);
    in_.location();
    return defined;
  }

  /// `arguments` are those of its first block, where the op has declared them.
  void region(Op &owner, std::vector<Definition> arguments = {}) {
    const auto nested = descend();
    in_.expect("{");
    Region blocks;
    if (!in_.at(TokenKind::Block))
      blocks.emplace_back();
    while (!in_.accept("}")) {
      if (in_.at(TokenKind::End))
        in_.failExpecting(formatText("the '}' of {}", owner.name));
      if (!in_.at(TokenKind::Block)) {
        blocks.back().ops.push_back(op());
        continue;
      }
      Block &block = blocks.emplace_back(Block{in_.take()});
      if (in_.accept("("))
        in_.listUntil(")", [&] { block.arguments.push_back(argument()); });
      in_.expect(":");
    }
    if (!arguments.empty())
      blocks.front().arguments = std::move(arguments);
    owner.regions.push_back(std::move(blocks));
  }

  void genericForm(Op &parsed) {
    in_.expect("(");
    in_.listUntil(")", [&] { parsed.operands.push_back(use()); });
    if (in_.accept("["))
      in_.listUntil(
          "]", [&] { parsed.successors.push_back({in_.expect(TokenKind::Block, "a block")}); });
    if (in_.accept("<")) {
      in_.dictionary(parsed.attributes);
      in_.expect(">");
    }
    if (in_.accept("("))
      in_.listUntil(")", [&] { region(parsed); });
    in_.dictionary(parsed.attributes);
    in_.expect(":");
    parsed.types = in_.typeList();
    annotate(parsed.operands, parsed.types);
    in_.expect("->");
    parsed.resultTypes = in_.typeList();
    regroupOperands(parsed);
  }

  void customForm(Op &parsed) {
    const llvm::StringRef name = parsed.name;
    if (name == "module" || name == "builtin.module")
      moduleOp(parsed);
    else if (name == "func.func")
      function(parsed);
    else if (name == "scf.for")
      forLoop(parsed);
    else if (name == "scf.while")
      whileLoop(parsed);
    else if (name == "scf.if")
      conditional(parsed);
    else if (name == "cf.br" || name == "cf.cond_br")
      branch(parsed);
    else if (name == "scf.execute_region" || name == "pto.fusion_region" ||
             name.starts_with("pto.section."))
      plainRegion(parsed);
    else
      while (!atNextOp())
        item(parsed, {}, parsed.operands.size());
  }

  void keywordAttributes(Op &parsed) {
    if (in_.accept("attributes"))
      in_.dictionary(parsed.attributes);
  }

  void arrowTypes(Op &parsed) {
    if (in_.accept("->"))
      parsed.resultTypes = in_.typeList();
  }

  void moduleOp(Op &parsed) {
    if (in_.at(TokenKind::Symbol))
      in_.take();
    keywordAttributes(parsed);
    region(parsed);
  }

  void function(Op &parsed) {
    if (in_.at("private") || in_.at("public") || in_.at("nested"))
      parsed.attributes.push_back({"sym_visibility", in_.take()});
    parsed.attributes.push_back({"sym_name", in_.expect(TokenKind::Symbol, "the function's name")});
    std::vector<Definition> parameters;
    in_.expect("(");
    in_.listUntil(")", [&] {
      parameters.push_back(in_.at(TokenKind::Value) ? argument() : Definition{{}, in_.type()});
    });
    arrowTypes(parsed);
    keywordAttributes(parsed);
    if (in_.at("{"))
      region(parsed, std::move(parameters));
  }

  /// `(%a = %first, %b = %second)`.
  void carriedValues(Op &parsed, std::vector<Definition> &arguments) {
    in_.expect("(");
    in_.listUntil(")", [&] {
      arguments.push_back({use().name});
      in_.expect("=");
      parsed.operands.push_back(use());
    });
  }

  void forLoop(Op &parsed) {
    std::vector<Definition> arguments{{use().name}};
    for (const llvm::StringRef keyword : {"=", "to", "step"}) {
      in_.expect(keyword);
      parsed.operands.push_back(use());
    }
    if (in_.accept("iter_args"))
      carriedValues(parsed, arguments);
    arrowTypes(parsed);
    if (in_.accept(":"))
      in_.type();
    region(parsed, std::move(arguments));
    in_.dictionary(parsed.attributes);
  }

  void whileLoop(Op &parsed) {
    std::vector<Definition> arguments;
    if (in_.at("("))
      carriedValues(parsed, arguments);
    in_.expect(":");
    parsed.types = in_.typeList();
    arrowTypes(parsed);
    region(parsed, std::move(arguments));
    in_.expect("do");
    region(parsed);
    keywordAttributes(parsed);
  }

  void conditional(Op &parsed) {
    parsed.operands.push_back(use());
    arrowTypes(parsed);
    region(parsed);
    if (in_.accept("else"))
      region(parsed);
    in_.dictionary(parsed.attributes);
  }

  void plainRegion(Op &parsed) {
    arrowTypes(parsed);
    in_.accept("no_inline");
    region(parsed);
    in_.dictionary(parsed.attributes);
    if (in_.accept(":") && (in_.atType() || in_.at("(")))
      parsed.resultTypes = in_.typeList();
  }

  void branch(Op &parsed) {
    if (in_.at(TokenKind::Value)) {
      parsed.operands.push_back(use());
      in_.expect(",");
    }
    do {
      Successor successor{in_.expect(TokenKind::Block, "a block")};
      if (in_.accept("(")) {
        in_.listUntil(":", [&] { successor.arguments.push_back(use()); });
        annotate(successor.arguments, in_.typeList());
        in_.expect(")");
      }
      parsed.successors.push_back(std::move(successor));
    } while (in_.accept(","));
    in_.dictionary(parsed.attributes);
  }

  bool atNextOp() const {
    switch (in_.peek().kind) {
    case TokenKind::End:
    case TokenKind::Block:
      return true;
    case TokenKind::Value:
      return atResults();
    case TokenKind::String:
      return in_.peek(1).is("(");
    case TokenKind::Word:
      return !in_.peek(1).is("=") && !continuesOp(in_.peek().text);
    default:
      return in_.at("}");
    }
  }

  static void annotate(llvm::MutableArrayRef<Use> uses, llvm::ArrayRef<const Type *> types) {
    if (uses.size() == types.size())
      for (size_t index = 0; index < uses.size(); ++index)
        uses[index].type = types[index];
  }

  /// One piece of an op's custom form. A type list speaks of the operands from `firstUntyped` on.
  void item(Op &parsed, llvm::StringRef clause, size_t firstUntyped) {
    const auto nested = descend();
    const Token token = in_.peek();
    if (token.kind == TokenKind::Value) {
      parsed.operands.push_back({in_.take(), clause});
    } else if (token.is("(") || token.is("[")) {
      group(parsed, clause);
    } else if (token.is("{")) {
      in_.dictionary(parsed.attributes);
    } else if (in_.accept(":")) {
      parsed.types = in_.typeList();
      annotate(llvm::MutableArrayRef(parsed.operands).drop_front(firstUntyped), parsed.types);
    } else if (in_.accept("->") || in_.accept("to")) {
      parsed.resultTypes = in_.typeList();
    } else if (token.kind == TokenKind::Word && startsClause()) {
      in_.take();
      in_.accept("=");
      item(parsed, token.text, parsed.operands.size());
    } else if (token.kind != TokenKind::Punctuation && token.kind != TokenKind::End) {
      parsed.attributes.push_back({clause == "ins" ? llvm::StringRef() : clause, in_.take()});
    } else if (!in_.accept(",")) {
      in_.failExpecting(formatText("the rest of {}", parsed.name));
    }
  }

  bool startsClause() const {
    const Token &next = in_.peek(1);
    return next.is("=") || next.is("(") || next.is("[");
  }

  void group(Op &parsed, llvm::StringRef clause) {
    const llvm::StringRef close = in_.take() == "(" ? ")" : "]";
    for (size_t firstUntyped = parsed.operands.size(); !in_.accept(close);) {
      if (in_.at(TokenKind::End) || (in_.at(TokenKind::Word) && in_.peek().text.contains('.')))
        in_.failExpecting(formatText("'{}'", close));
      const bool isTypeList = in_.at(":");
      item(parsed, clause, firstUntyped);
      if (isTypeList)
        firstUntyped = parsed.operands.size();
    }
  }

  TokenStream in_;
  File &file_;
  llvm::function_ref<void(llvm::StringRef)> checkName_;
  unsigned depth_ = 0;
};

} // namespace

File parse(llvm::StringRef text, llvm::function_ref<void(llvm::StringRef)> checkName) {
  File file;
  try {
    OpParser(text, file, checkName).parseFile();
  } catch (const Error &) {
    refuseMicroOps(text);
    throw;
  }
  return file;
}

} // namespace ptovm::ir
