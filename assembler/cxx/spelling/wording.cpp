#include "assembler/cxx/spelling/wording.h"

#include "assembler/cxx/spelling/ascendc_spelling.h"
#include "isa/module/spelling.h"
#include "isa/support/text.h"
#include "isa/support/words.h"

#include <llvm/ADT/StringMap.h>

namespace ptovm::cxx {
namespace {

struct Translation {
  llvm::StringLiteral assembly;
  llvm::StringLiteral cxx;
};

/// The other tile instructions are their mnemonics in capitals.
constexpr Translation callNames[] = {
    {"tsetvalid", "SetValidShape"},
    {"tgetvalid", "GetValidRow"},
    {"tgetval", "GetValue"},
    {"tsetval", "SetValue"},
    {"tbind", "TPipe"},
    {"tpermute", "TTRANS"},
    {"ld", "load"},
    {"st", "store"},
    {"ldgm", "load"},
    {"stgm", "store"},
    {"ldgm.bypass", "ld_dev"},
    {"stgm.bypass", "st_dev"},
    {"dcci.entire", "dcci"},
    {"preload", "dc_preload"},
    {"set_cross_core", "ffts_cross_core_sync"},
    {"wait_cross_core", "wait_flag_dev"},
    {"load_bursts", "copy"},
    {"store_bursts", "copy"},
    {"move_bursts", "copy"},
    {"fill_bursts", "fill"},
    {"setfpc", "set_fpc"},
    {"comm.tgather", "comm::TGATHER"},
    {"comm.tscatter", "comm::TSCATTER"},
};
constexpr llvm::StringLiteral commCalls =
    "tput tget tnotify twait ttest tbroadcast treduce tput_async tget_async";
constexpr llvm::StringLiteral capitalCalls =
    "mgather mscatter syncall setfmatrix set_img2col_rpt set_img2col_padding";

constexpr Translation typeNames[] = {
    {"f16", "half"},
    {"bf16", "bfloat16_t"},
    {"f32", "float"},
    {"f64", "double"},
    {"i8", "int8_t"},
    {"i16", "int16_t"},
    {"i32", "int32_t"},
    {"i64", "int64_t"},
    {"u8", "uint8_t"},
    {"u16", "uint16_t"},
    {"u32", "uint32_t"},
    {"u64", "uint64_t"},
    {"e4m3", "float8_e4m3_t"},
    {"e5m2", "float8_e5m2_t"},
    {"e8m0", "float8_e8m0_t"},
    {"hif8", "hifloat8_t"},
    {"e2m1", "float4_e2m1x2_t"},
    {"e1m2", "float4_e1m2x2_t"},
};

constexpr Translation bufferNames[] = {
    {"vec", "UB"}, {"mat", "L1"}, {"left", "L0A"}, {"right", "L0B"}, {"acc", "L0C"},
};

/// Directives, options and modifiers. A longer phrase comes before one that starts it.
constexpr Translation phrases[] = {
    {"with valid= where", "with its valid shape where"},
    {"with valid=", "with a valid shape"},
    {"pad=zero", "PadValue::Zero"},
    {"pad=min", "PadValue::Min"},
    {"pad=max", "PadValue::Max"},
    {"oob=zero", "GatherOOB::Zero"},
    {"oob=skip", "ScatterOOB::Skip"},
    {"oob= says", "a GatherOOB or ScatterOOB says"},
    {"write .elem", "use Coalesce::Elem"},
    {".gt or .eq", "CmpMode::GT or CmpMode::EQ"},
    {"the mode of repeat=", "the repeat mode"},
    {"split= and sub=", "the modes of AccToVecMode"},
    {"split=", "a dual AccToVecMode"},
    {"sub=", "a single AccToVecMode"},
    {"unit=", "a unit-flag phase"},
    {"atomic=", "an AtomicType"},
    {"tput.add", "comm::TPUT<AtomicType::AtomicAdd>"},
    {"fractal=", "the fractal size"},
    {"slot_size=", "the slot size"},
    {"slots= and local_slots=", "the slot counts"},
    {"its flag=", "its FlagID"},
    {".vquant", "vector quantisation"},
    {".quant", "scalar quantisation"},
    {"dcci.entire.ub", "ENTIRE_DATA_CACHE with CACHELINE_UB"},
    {"dcci.atomic", "CACHELINE_ATOMIC"},
    {"goes under .core cube", "goes under #ifdef __DAV_CUBE__"},
    {"goes under .core vector", "goes under #ifdef __DAV_VEC__"},
    {"add a .core cube section", "run it with --core mixed"},
    {"add a .core vector section", "run it with --core mixed"},
    {"`store`", "an assignment"},
    {"bytes past the end of the tile", "bytes past the end of the LocalTensor"},
    {"is used before a view instruction defines it",
     "is known only once an instruction has used it"},
    {"make a view with", "declare the GlobalTensor with"},
};

const llvm::StringMap<std::string> &cxxWords() {
  static const llvm::StringMap<std::string> words = [] {
    llvm::StringMap<std::string> all;
    for (const OpcodeInfo &info : allOpcodes())
      if (std::optional<std::string> name = cxxNameOf(info.opcode);
          name && info.mnemonic != "preload")
        all[info.mnemonic] = std::move(*name);
    for (const auto &[assembly, cxx] : typeNames)
      all[assembly] = cxx.str();
    for (const Pipe pipe : {Pipe::MTE1, Pipe::MTE2, Pipe::MTE3})
      all[nameOf(pipe)] = cxxNameOf(pipe);
    return all;
  }();
  return words;
}

class Reworder {
public:
  Reworder(llvm::StringRef text, const Module &module)
      : rest_(text), module_(module), isAscendC_(isWrittenInAscendC(module)) {}

  std::string run() && {
    while (!rest_.empty())
      if (!takeQuotation() && !takeHandle() && !takePhrase())
        takeWord();
    return std::move(result_);
  }

private:
  bool put(llvm::StringRef text, size_t taken) {
    result_ += text;
    rest_ = rest_.drop_front(taken);
    return true;
  }
  bool startsWord() const { return result_.empty() || !isIdentifierCharacter(result_.back()); }

  /// A name in backquotes may be a mnemonic, but a statement is C++ already.
  bool takeQuotation() {
    const size_t end = rest_.find(rest_[0], 1);
    const llvm::StringRef quoted = rest_.take_front(end + 1);
    return end != llvm::StringRef::npos && startsWord() &&
           (rest_[0] == '\'' || (rest_[0] == '`' && quoted.find_first_of("(;=") < end)) &&
           put(quoted, quoted.size());
  }

  bool takeHandle() {
    if (rest_[0] != '%')
      return false;
    llvm::StringRef longest;
    const auto consider = [&](const auto &declarations) {
      for (const auto &declaration : declarations)
        if (declaration.name.size() > longest.size() &&
            rest_.drop_front().starts_with(declaration.name) &&
            rest_.drop_front(declaration.name.size() + 1).take_while(isIdentifierCharacter).empty())
          longest = declaration.name;
    };
    consider(module_.tiles);
    consider(module_.views);
    consider(module_.fifos);
    return !longest.empty() && put(variableOfHandle(longest), longest.size() + 1);
  }

  bool takePhrase() {
    for (const auto &[assembly, cxx] : phrases)
      if (startsWord() && rest_.starts_with(assembly))
        return put(cxx, assembly.size());
    return false;
  }

  /// `s`, `v`, `m` and `fix` are also extents, tensors and English.
  bool namesPipe(llvm::StringRef word, llvm::StringRef after) const {
    const llvm::StringRef previous = llvm::StringRef(result_).rtrim().rsplit(' ').second;
    const llvm::StringRef next = after.starts_with(" ") ? after.drop_front().split(' ').first : "";
    const bool followsCore = previous.starts_with("vector") || previous.starts_with("cube");
    return (result_.empty() && after.empty()) || result_.ends_with("queue of ") ||
           findWord("-> pipe on:", previous) ||
           findWord("-> reads writes waits adds updates completed raised took", next) ||
           ((followsCore || findWord("on from to before for orders not which are", previous)) &&
            !namesObject(word));
  }

  bool namesObject(llvm::StringRef word) const {
    return module_.findGlobal(word) ||
           std::ranges::count(module_.privates, word, &PrivateDecl::name) > 0;
  }

  std::optional<llvm::StringRef> bufferNamed(llvm::StringRef word, llvm::StringRef after) const {
    const llvm::StringRef before = result_;
    for (const auto &[assembly, cxx] : bufferNames)
      if (word == assembly && (after.starts_with(" bytes") ||
                               (findWord("of in to from into", before.rtrim().rsplit(' ').second) &&
                                !namesObject(word))))
        return cxx;
    return std::nullopt;
  }

  void takeWord() {
    llvm::StringRef word = rest_.take_while(isNameCharacter).rtrim('.');
    if (word.empty() || !startsWord()) {
      put(rest_.take_front(), 1);
      return;
    }
    const llvm::StringRef after = rest_.drop_front(word.size());
    const bool isPath = after.starts_with("/") || result_.ends_with('/');
    const bool isCode =
        isPath || after.starts_with("(") || (after.starts_with("[") && namesObject(word));
    const auto known = cxxWords().find(word);
    if (!isCode && findWord("s v m fix", word) && !result_.ends_with('\'') &&
        namesPipe(word, after))
      put("PIPE_" + word.upper(), word.size());
    else if (const std::optional<llvm::StringRef> buffer = bufferNamed(word, after))
      put(*buffer, word.size());
    else if (const auto name = isAscendC_ && !isCode ? ascendCNameOf(word) : std::nullopt)
      put(*name, word.size());
    else if (!isCode && known != cxxWords().end() && !namesObject(word))
      put(known->second, word.size());
    else
      put(word, word.size());
  }

  llvm::StringRef rest_;
  const Module &module_;
  bool isAscendC_;
  std::string result_;
};

} // namespace

std::optional<std::string> cxxNameOf(Opcode opcode) {
  const llvm::StringRef mnemonic = infoOf(opcode).mnemonic;
  for (const auto &[assembly, cxx] : callNames)
    if (assembly == mnemonic)
      return cxx.str();
  if (findWord(commCalls, mnemonic))
    return "comm::" + mnemonic.upper();
  if (mnemonic.starts_with("t") || findWord(capitalCalls, mnemonic))
    return replaceEvery(mnemonic.upper(), ".", "_");
  if (infoOf(opcode).instructionClass == InstructionClass::Register &&
      !hasTrait(opcode, Trait::SetsMode))
    return std::nullopt;
  return mnemonic.str();
}

std::string cxxNameOf(Pipe pipe) { return "PIPE_" + nameOf(pipe).upper(); }

std::string cxxDeclarationOf(const Parameter &parameter) {
  std::string type = cxxWords().lookup(nameOf(parameter.type));
  if (type.empty() || parameter.takesAnyType)
    type = "void";
  return type + (parameter.isPointer ? " *" : " ") + parameter.name;
}

std::string inCxxWords(llvm::StringRef text, const Module &module) {
  return Reworder(text, module).run();
}

} // namespace ptovm::cxx
