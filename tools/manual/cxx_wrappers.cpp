#include "tools/manual/cxx_wrappers.h"

#include "isa/support/format.h"
#include "isa/support/words.h"
#include "isa/table/opcode.h"
#include "isa/vendor/tile_layouts.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace ptovm {
namespace {

/// Their signatures in the tile API do not follow from their rows.
constexpr llvm::StringLiteral handWrittenWrappers = "tadddeqrelu tcolsum tcvt tlrelu trowexpand";

bool isGeneratedWrapper(const OpcodeInfo &info) {
  // The rows of vector.def, which start with tadd.
  constexpr auto end = static_cast<Opcode>(0x400);
  // Only PTO IR has taddrelu.
  return info.opcode >= Opcode::TAdd && info.opcode < end && info.opcode != Opcode::TAddRelu &&
         !findWord(handWrittenWrappers, info.mnemonic);
}

std::string typeParameterOf(llvm::StringRef operand) {
  return operand.take_front().upper() + operand.drop_front().str();
}

bool hasOptionalOperand(const OperandForm &form) {
  return llvm::any_of(form.operands, [](const OperandSpec &spec) { return spec.optional; });
}

/// The four lists of one function.
struct WrapperLists {
  std::vector<std::string> templateParameters;
  std::vector<std::string> parameters;
  std::vector<llvm::StringRef> tiles;
  std::vector<std::string> arguments;

  void addTile(const OperandSpec &spec) {
    const llvm::StringRef name = spec.name;
    tiles.push_back(name);
    templateParameters.push_back("typename " + typeParameterOf(name));
    parameters.push_back(formatText("{} &{}", typeParameterOf(name), name));
    arguments.push_back(spec.kind == OperandKind::Tmp ? formatText("ptovm_kit::scratch({})", name)
                                                      : name.str());
  }
};

std::string columnsArgumentOf(const OpcodeInfo &info, const OperandForm &form) {
  const ColumnTiles deciding = columnTilesOf(info.opcode);
  std::vector<std::string> types;
  for (const OperandSpec &spec : form.operands)
    if (deciding.includes(spec))
      types.push_back(typeParameterOf(spec.name));
  const char *function = deciding.sourceRows ? "columnsAndRowsOf" : "columnsOf";
  return formatText("ptovm_kit::{}<{}>()", deciding.onlyIfUnlike ? "columnsIfUnlike" : function,
                    llvm::join(types, ", "));
}

WrapperLists listsOfWrapper(const OpcodeInfo &info, const OperandForm &form, bool withTmp) {
  const Signature &signature = signatureOf(info.opcode);
  WrapperLists lists;
  // Every division takes an algorithm, even where it changes nothing.
  if (signature.accepts(Attribute::Precise) || info.mnemonic.ends_with("div"))
    lists.templateParameters.emplace_back("auto Algorithm = 0");
  const bool hasSource = llvm::any_of(
      form.operands, [](const OperandSpec &spec) { return spec.kind == OperandKind::Src; });
  for (const OperandSpec &spec : form.operands) {
    if (spec.kind == OperandKind::Num) {
      lists.parameters.push_back(
          formatText("typename {}::DType {}", hasSource ? "A" : "D", spec.name));
      lists.arguments.push_back(spec.name.str());
    } else if (withTmp || !spec.optional) {
      lists.addTile(spec);
    } else if (&spec != &form.operands.back()) {
      lists.arguments.emplace_back("__ptovm_none()");
    }
  }
  if (signature.accepts(Attribute::Compare)) {
    lists.parameters.emplace_back("CmpMode mode");
    lists.arguments.emplace_back("ptovm_kit::comparison(mode)");
  }
  if (signature.accepts(Attribute::Precise))
    lists.arguments.emplace_back("ptovm_kit::precision<Algorithm>()");
  if (signature.accepts(Attribute::Columns))
    lists.arguments.push_back(columnsArgumentOf(info, form));
  lists.templateParameters.emplace_back("typename... Events");
  if (signature.forms.size() > 1 || hasOptionalOperand(form))
    lists.templateParameters.push_back(
        formatText("ptovm_kit::IfTile<{}> = 0", typeParameterOf(lists.tiles.back())));
  return lists;
}

void writeWrapper(llvm::raw_ostream &out, const OpcodeInfo &info, const WrapperLists &lists) {
  out << formatText(R"(template <{}, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent {}({}, Events &...events) {
  TSYNC(events...);
)",
                    llvm::join(lists.templateParameters, ", "), info.mnemonic.upper(),
                    llvm::join(lists.parameters, ", "));
  out << formatText("  ptovm_kit::issue(\"{}\", {});\n", info.mnemonic,
                    llvm::join(lists.arguments, ", "))
      << "  return {};\n}\n";
}

} // namespace

void writeCxxWrappers(llvm::raw_ostream &out) {
  out << "// Written by `ptovm generate cxx` from isa/table/vector.def. Do not edit.\n"
         "// clang-format off\n"
         "#pragma once\n\n"
         "#include \"vector_support.h\"\n\n"
         "namespace pto {\n";
  for (const OpcodeInfo &info : llvm::make_filter_range(allOpcodes(), isGeneratedWrapper)) {
    out << "\n/// " << info.summary << '\n';
    for (const OperandForm &form : signatureOf(info.opcode).forms) {
      if (hasOptionalOperand(form))
        writeWrapper(out, info, listsOfWrapper(info, form, false));
      writeWrapper(out, info, listsOfWrapper(info, form, true));
    }
    out << formatText("PTOVM_INNER_NAME({})\n", info.mnemonic.upper());
  }
  out << "\n} // namespace pto\n";
}

} // namespace ptovm
