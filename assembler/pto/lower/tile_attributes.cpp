#include "assembler/pto/lower/tile_attributes.h"

#include "assembler/pto/syntax/error.h"
#include "isa/support/format.h"

namespace ptovm::ir {
namespace {

/// The IR's word at each position of `theirs` is ours at the same position of `ours`: a word of
/// the attribute, `+` for a switch that is on, a number for a value, `-` for the default, or `?`
/// for what the machine does not model.
struct AttributeRow {
  llvm::StringLiteral names;
  Attribute attribute;
  llvm::StringLiteral theirs;
  llvm::StringLiteral ours;
};

constexpr llvm::StringLiteral accToVecWords =
    "single_mode_vec0 single_mode_vec1 dual_mode_split_m dual_mode_split_n";

constexpr AttributeRow attributeRows[] = {
    {"rmode", Attribute::Round, "NONE RINT ROUND FLOOR CEIL TRUNC ODD CAST_RINT",
     "none rint round floor ceil trunc odd rint"},
    {"satmode sat_mode", Attribute::Saturate, "ON OFF", "on off"},
    {"cmpMode", Attribute::Compare, "eq ne lt le gt ge", "eq ne lt le gt ge"},
    {"cmp", Attribute::Compare, "eq ne gt ge lt le", "eq ne gt ge lt le"},
    {"precisionType", Attribute::Precise, "default high_precision", "- +"},
    {"highPrecision", Attribute::Precise, "false true", "- +"},
    {"atomicType", Attribute::Add, "atomic_none atomic_add", "- +"},
    {"cache_policy", Attribute::L2, "default l2_bypass", "- bypass"},
    {"notifyOp", Attribute::Notify, "atomic_add set", "add set"},
    {"reduceOp", Attribute::Reduce, "sum max min", "sum max min"},
    {"accPhase stPhase", Attribute::Unit, "unspecified partial final", "- partial final"},
    {"reluPreMode", Attribute::Relu, "no_relu normal_relu scalar_relu vector_relu pwl",
     "- + ? ? ?"},
    {"accToVecMode", Attribute::ToSub, accToVecWords, "0 1 - -"},
    {"accToVecMode", Attribute::Split, accToVecWords, "- - rows cols"},
    {"grpAxis", Attribute::ScaleAxis, "axis0 axis1", "rows cols"},
    {"coalesce", Attribute::Coalesce, "row elem", "row elem"},
    {"gatherOob", Attribute::BadIndex, "undefined clamp wrap zero", "- clamp wrap zero"},
    {"scatterOob", Attribute::BadIndex, "undefined skip clamp wrap", "- skip clamp wrap"},
    {"scatterAtomicOp", Attribute::Combine, "none add max min", "- add max min"},
    {"scatterConflict", Attribute::Conflict, "default last", "default last"},
    {"printFormat", Attribute::PrintFormat,
     "width8_precision4 width8_precision2 width10_precision6", "w8p4 w8p2 w10p6"},
    {"isBinary", Attribute::Binary, "false true", "- +"},
    {"descending", Attribute::Descending, "false true", "- +"},
    {"exhausted", Attribute::Exhausted, "false true", "- +"},
    {"upperOrLower", Attribute::Triangle, "lower upper", "lower upper"},
    {"maskPattern", Attribute::Pattern, "none P0101 P1010 P0001 P0010 P0100 P1000 P1111",
     "? p0101 p1010 p0001 p0010 p0100 p1000 p1111"},
    {"axis", Attribute::Along, "row col", "- col"},
    {"quant_type", Attribute::QuantFormat, "INT8_SYM INT8_ASYM MXFP8 MXFP4_E2M1",
     "sym asym mxfp8 mxfp4"},
    {"quantScaleAlg", Attribute::Algorithm, "ocp nv", "ocp nv"},
    {"interleave", Attribute::Interleaved, "false true", "- +"},
    {"byte", Attribute::Byte, "0 1 2 3", "0 1 2 3"},
    {"isMSB", Attribute::Byte, "false true", "0 1"},
    {"rounds", Attribute::Rounds, "0 1 2 3 4 5 6 7 8 9 10", "? ? ? ? ? ? ? 7 ? ? 10"},
};

/// What an op means when it leaves an attribute out, where an instruction would mean otherwise.
struct ImpliedAttribute {
  llvm::StringLiteral ops;
  Attribute attribute;
  llvm::StringLiteral word;
};

constexpr ImpliedAttribute impliedAttributes[] = {
    {"tcvt", Attribute::Round, "rint"},
    {"tcvt", Attribute::Saturate, "off"},
    {"tcmp tcmps", Attribute::Compare, "eq"},
    {"thistogram", Attribute::Byte, "1"},
};

AttributeValue attributeSpelled(Attribute attribute, llvm::StringRef word) {
  if (word == "+")
    return {attribute};
  if (const std::optional<Word> position = findWordAs<Word>(infoOf(attribute).words, word))
    return {attribute, *position};
  return {attribute, Value::ofInteger(Attr{{}, word}.integer())};
}

} // namespace

std::vector<AttributeValue> translateAttributes(const Op &op, Opcode opcode) {
  std::vector<AttributeValue> attributes;
  const auto isNew = [&](Attribute attribute) {
    return llvm::none_of(attributes,
                         [&](const AttributeValue &entry) { return entry.attribute == attribute; });
  };
  for (const Attr &written : op.attributes)
    for (const AttributeRow &row : attributeRows) {
      // The custom form of a gather or scatter by pattern writes its axis as a bare string.
      const llvm::StringRef name =
          written.name.empty() && written.text.starts_with("\"") ? "axis" : written.name;
      if (!findWord(row.names, name) || !signatureOf(opcode).accepts(row.attribute))
        continue;
      const llvm::StringRef word = wordAt(row.ours, written.choice(row.theirs));
      if (word == "?")
        throw Error(written.text,
                    formatText("ptovm does not model {} = {}", written.name, written.word()));
      if (word != "-" && isNew(row.attribute))
        attributes.push_back(attributeSpelled(row.attribute, word));
    }
  for (const ImpliedAttribute &implied : impliedAttributes)
    if (findWord(implied.ops, op.shortName()) && isNew(implied.attribute))
      attributes.push_back(attributeSpelled(implied.attribute, implied.word));
  return attributes;
}

} // namespace ptovm::ir
