#include "assembler/cxx/clang/missing_api.h"

#include "isa/support/format.h"
#include "isa/support/words.h"

#include <llvm/Support/Regex.h>

namespace ptovm::cxx {
namespace {

struct RefusedApi {
  llvm::StringLiteral names;
  llvm::StringLiteral headers; ///< Parts of their paths.
  llvm::StringLiteral kind;
  llvm::StringLiteral help;
};

constexpr RefusedApi refusedApis[] = {
    {"Reg MicroAPI RegTensor asc_vf_call VF_CALL", "reg_compute micro_api", "register-level code",
     "use the vector calls on LocalTensor, such as Add"},
    {"Simt asc_call_vf", "simt_api", "SIMT code",
     "use the vector calls on LocalTensor, such as Add"},
    {"Matmul MatmulImpl MatmulType MatmulConfig TCubeTiling REGIST_MATMUL_OBJ matmul matmul_tiling",
     "matmul tiling_api", "the high-level Matmul class",
     "use DataCopy, LoadData, Mmad and Fixpipe"},
    {"platform_ascendc", "platform_ascendc", "the tiling library of the high-level Matmul class",
     "work the tiling out in your own code, and use DataCopy, LoadData, Mmad and Fixpipe"},
    {"Te", "tensor_api", "the Tensor API", "use LocalTensor and GlobalTensor"},
    {"", "c_api", "the C API", "use LocalTensor and GlobalTensor"},
    {"", "adv_api", "the high-level API", "use the basic calls"},
};

constexpr llvm::StringLiteral listOfCalls =
    "the manual's ascendc-calls.md lists the calls that run";

} // namespace

bool nameMissingApi(Diagnostic &finding, bool usesAscendC) {
  if (!usesAscendC)
    return false;
  const llvm::Regex unknown("^(no (member|template|type|namespace) named|use of undeclared "
                            "identifier|unknown type name) '([^']+)'( in namespace 'AscendC')?");
  const llvm::Regex missingFile("^'([^']+)' file not found");
  llvm::SmallVector<llvm::StringRef, 5> parts;
  const bool isFile = missingFile.match(finding.message, &parts);
  if (!isFile && !unknown.match(finding.message, &parts))
    return false;
  const std::string name = (isFile ? parts[1] : parts[3]).str();
  const bool isQualified = !isFile && !parts[4].empty();
  for (const RefusedApi &api : refusedApis) {
    const auto isInPath = [&](llvm::StringRef part) {
      return llvm::StringRef(name).contains(part);
    };
    if (isFile ? llvm::none_of(llvm::split(api.headers, ' '), isInPath) ||
                     !llvm::StringRef(name).contains('/')
               : !findWord(api.names, name))
      continue;
    finding.message = formatText("'{}' belongs to {}, which ptovm does not run", name, api.kind);
    finding.help = api.help.str();
    return true;
  }
  if (isFile)
    return false;
  if (!isQualified) {
    if (name == "TILING_KEY_VAR")
      finding.help = "choose the tiling key with -D TILING_KEY_VAR=N";
    else if (name == "TILING_DATA_TYPE")
      finding.help =
          "name the struct that GET_TILING_DATA reads: put REGISTER_TILING_DEFAULT(TYPE) "
          "before it, or pass -D TILING_DATA_TYPE=TYPE";
    else if (llvm::StringRef(name).starts_with("DTYPE_"))
      finding.help = formatText("the vendor's build defines it: pass -D {}=half, say", name);
    else if (finding.help.empty())
      finding.help = formatText("if that is a name of Ascend C, {}", listOfCalls);
    return false;
  }
  const llvm::StringRef guess = llvm::StringRef(finding.message).split("; ").second;
  finding.help =
      guess.empty() ? listOfCalls.str() : formatText("{} If not, {}", guess, listOfCalls);
  finding.message = formatText("'AscendC::{}' is not a part of Ascend C that ptovm runs", name);
  return true;
}

} // namespace ptovm::cxx
