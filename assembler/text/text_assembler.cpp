#include "assembler/text/text_assembler.h"

#include "assembler/text/code_parser.h"
#include "assembler/text/declarations.h"
#include "assembler/text/location_table.h"
#include "assembler/text/other_language.h"
#include "assembler/text/privates.h"

#include <algorithm>

namespace ptovm {
namespace {

class TextAssembler {
public:
  TextAssembler(ModuleBuilder &builder, Definitions &definitions)
      : builder_(builder), definitions_(definitions), names_(builder) {}

  Assembly run(std::string text, llvm::StringRef path, const std::string *typedName) {
    expansion_ = preprocess(std::move(text), path, builder_, names_, definitions_);
    if (expansion_.isComplete) {
      parseDeclarations();
      parseCode(typedName);
    }
    Assembly assembly = std::move(builder_).finish();
    if (assembly.ok() && !typedName)
      locations_.applyTo(assembly.module);
    return assembly;
  }

  bool reconfigures() const {
    return std::ranges::any_of(expansion_.statements, [](const Statement &statement) {
      using enum Directive;
      const Directive directive = statement.directive;
      return (directive >= Arch && directive <= Scratch) || directive == Exit || directive == Sync;
    });
  }

private:
  void forEach(Directive first, Directive last, llvm::function_ref<void(Statement &)> parse) {
    for (StatementId id : IdRange(expansion_.statements.nextId())) {
      Statement &statement = expansion_.statements[id];
      if (statement.directive < first || statement.directive > last || builder_.hasTooManyErrors())
        continue;
      names_.position = id;
      try {
        parse(statement);
      } catch (const SyntaxError &error) {
        reportSyntaxError(builder_, error, statement);
        excuseNames(statement);
      }
    }
  }

  void forEachParsed(Directive first, Directive last,
                     void (DeclarationParser::*parse)(const Statement &, OperandParser &)) {
    forEach(first, last, [&](Statement &statement) {
      OperandParser parser(statement.operands, names_);
      (declarations_.*parse)(statement, parser);
    });
  }

  /// What a failed statement may have defined must not cause further errors.
  void excuseNames(const Statement &statement) {
    const bool declares =
        statement.directive >= Directive::Global && statement.directive <= Directive::Fifo;
    llvm::StringRef rest = statement.operands;
    do {
      rest = trimSpace(rest);
      const bool isLocal = rest.consume_front("%");
      const llvm::StringRef name = takeHead(rest);
      if (declares) {
        names_.failed.insert(name);
        names_.failed.insert("%" + name.str());
        return;
      }
      if (isLocal)
        excusedRegisters_.insert(name);
    } while (rest.consume_front(","));
  }

  void parseDeclarations() {
    forEach(Directive::File, Directive::Loc, [&](Statement &statement) {
      OperandParser parser(statement.operands, names_);
      if (statement.directive == Directive::File)
        locations_.parseFile(parser);
      else
        locations_.parseLocation(parser);
    });
    for (Statement &statement : expansion_.statements)
      locations_.takeReference(statement);
    forEachParsed(Directive::Arch, Directive::Card, &DeclarationParser::parseProduct);
    forEachParsed(Directive::Ranks, Directive::Scratch, &DeclarationParser::parseSetting);
    names_.knowsMachine = true;
    forEach(Directive::Private, Directive::Private, [&](Statement &statement) {
      OperandParser parser(statement.operands, names_);
      privates_.parseHead(statement, parser);
    });
    forEachParsed(Directive::Global, Directive::Reg, &DeclarationParser::parseDeclaration);
    forEach(Directive::Private, Directive::Private, [&](Statement &statement) {
      OperandParser parser(statement.operands, names_);
      privates_.parseContents(statement, parser);
    });
    forEach(Directive::Var, Directive::Var, [&](Statement &statement) {
      OperandParser parser(statement.operands, names_);
      privates_.parseVariable(parser);
    });
    forEachParsed(Directive::Expect, Directive::Assert, &DeclarationParser::parseCheck);
  }

  void parseCode(const std::string *typedName) {
    InstructionParser instructions(builder_, names_, definitions_);
    instructions.declareViews(expansion_);
    CodeParser code(builder_, names_, expansion_, instructions);
    if (typedName)
      code.beginTypedInput(*typedName);
    forEach(Directive::Kernel, Directive::Instruction,
            [&](Statement &statement) { code.parse(statement); });
    code.finish();
    for (RegisterId reg : IdRange(builder_.module().registers.nextId()))
      if (excusedRegisters_.contains(builder_.module().registers[reg]))
        builder_.assumeWritten(reg);
  }

  ModuleBuilder &builder_;
  Definitions &definitions_;
  Names names_;
  DeclarationParser declarations_{builder_, names_};
  PrivateParser privates_{builder_, names_};
  Expansion expansion_;
  LocationTable locations_;
  llvm::StringSet<> excusedRegisters_;
};

} // namespace

Assembly assembleText(std::string text, llvm::StringRef path, const AssemblyOptions &options) {
  ModuleBuilder builder(options);
  Definitions definitions;
  Assembly assembly = TextAssembler(builder, definitions).run(std::move(text), path, nullptr);
  foldErrorsOfOtherLanguage(assembly);
  return assembly;
}

Assembly assembleTypedInput(std::string text, const std::string &name, ModuleBuilder builder,
                            Definitions &definitions, bool &reconfigures) {
  TextAssembler assembler(builder, definitions);
  Assembly assembly = assembler.run(std::move(text), "<typed>", &name);
  reconfigures = assembler.reconfigures();
  return assembly;
}

} // namespace ptovm
