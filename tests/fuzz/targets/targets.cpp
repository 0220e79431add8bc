#include "tests/fuzz/targets/targets.h"

#include "assembler/cxx/clang/rewriter.h"
#include "assembler/pto/translate.h"
#include "interp/io/tensor_archive.h"
#include "interp/state/fault.h"
#include "isa/module/codec.h"
#include "tests/fuzz/targets/exercise.h"
#include "tests/fuzz/targets/generator.h"
#include "tools/golden/golden_file.h"
#include "tools/repl/completion.h"
#include "tools/repl/repl.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/xxhash.h>

namespace ptovm::fuzz {
namespace {

using Seeds = std::vector<std::string>;

/// Parts the REPL's program, which may be left out, from its script.
constexpr char scriptMark = '\f';

void runSource(llvm::StringRef input) {
  Assembly assembly = assembleInput(input);
  if (!assembly.ok())
    return;
  requireRoundTrip(assembly.module);
  runModule(std::move(assembly.module), input.size());
}

void runPtoIr(llvm::StringRef input) {
  if (looksLikePtoIr(input))
    runSource(input);
}

/// The input is the payload alone, so that its checksum is always right.
void runBytecode(llvm::StringRef payload) {
  for (uint32_t version = oldestBytecodeVersion; version <= bytecodeVersion; ++version)
    if (Assembly assembly = assembleInput(sealBytecode(payload, version)); assembly.ok())
      runModule(std::move(assembly.module), payload.size());
}

void readAsEveryType(const TensorFile &file, size_t byteCount) {
  for (const ElementType type : IdRange(ElementType{elementTypeCount})) {
    try {
      const Global tensor{.name = "x", .type = type, .shape = {file.elementCount(type)}};
      std::vector<std::byte> bytes(byteCount);
      file.sourceFor(tensor, TensorFile::Fit::Length)->produce(0, bytes);
      file.sourceFor(tensor, TensorFile::Fit::Shape);
    } catch (const Fault &) {
      continue;
    }
  }
}

template <TensorFormat Format>
void runTensorFile(llvm::StringRef input) {
  auto contents = llvm::MemoryBuffer::getMemBuffer(input, "input", false);
  try {
    if (!isArchive(Format))
      return readAsEveryType({std::move(contents), Format}, input.size());
    const TensorArchive archive(std::move(contents), Format);
    for (const std::string &key : archive.keys())
      readAsEveryType(archive.member(key), input.size());
  } catch (const Fault &) {
    return;
  }
}

void runRepl(llvm::StringRef input) {
  WorkbenchSetup setup{nullptr, smallAssemblyOptions(), smallRunOptions(input.size()),
                       input.size() % 3 == 0};
  llvm::StringRef script = input;
  if (input.contains(scriptMark)) {
    const auto [source, rest] = input.split(scriptMark);
    script = rest;
    if (Assembly assembly = assembleInput(source); assembly.ok())
      setup.program = bindProgram(std::move(assembly.module), source.size());
  }
  Repl repl(std::move(setup), llvm::nulls());
  for (const llvm::StringRef line : llvm::split(script, '\n')) {
    completeLine(repl.machine(), line);
    repl.execute(line);
  }
}

void runGenerated(llvm::StringRef input) {
  Module module = generateProgram(input);
  requireRoundTrip(module);
  runModule(std::move(module), llvm::xxh3_64bits(input));
}

void runRewriter(llvm::StringRef input) {
  const auto isKeptOrEdited = [](char before, char after) {
    return after == before || after == ' ' || (before == 'l' && after == 'r');
  };
  for (const auto bodies : {cxx::KernelBodies::Kept, cxx::KernelBodies::Blanked}) {
    const std::string rewritten = cxx::rewriteForClang(input, bodies);
    if (llvm::StringRef(rewritten).count('\n') != input.count('\n'))
      throw std::logic_error("the rewriter changed the number of lines");
    if (!input.contains("<<<") && !std::ranges::equal(input, rewritten, isKeptOrEdited))
      throw std::logic_error("the rewriter moved text that holds no launch");
  }
}

std::string withoutComments(llvm::StringRef test) {
  std::string text;
  for (const llvm::StringRef line : llvm::split(test, '\n'))
    if (!line.starts_with(";") && !line.starts_with("//"))
      text += line.str() + "\n";
  return text;
}

bool holdsCxxKernel(llvm::StringRef test) { return test.contains("__global__"); }

Seeds assemblySeeds(const std::string &test) {
  return looksLikePtoIr(test) || holdsCxxKernel(test) ? Seeds() : Seeds{withoutComments(test)};
}

Seeds ptoIrSeeds(const std::string &test) {
  return looksLikePtoIr(test) ? Seeds{withoutComments(test)} : Seeds();
}

Seeds bytecodeSeeds(const std::string &test) {
  std::optional<Module> module = assembleTest(test);
  if (!module)
    return {};
  // Mutations are wasted on text.
  for (SourceLocation &location : module->sources.locations)
    location.lineText.clear();
  return {encode(*module).substr(sealBytecode("").size())};
}

Seeds npySeeds(const std::string &test) {
  Seeds seeds;
  for (const Global &tensor : assembleTest(test).value_or(Module()).globals)
    if (const int64_t bytes = bytesOf(tensor.type, tensor.elementCount()); bytes <= 64)
      seeds.push_back(NpyHeader::forTensor(tensor.type, tensor.shape).encode() +
                      std::string(static_cast<size_t>(bytes), '\x41'));
  return seeds;
}

template <TensorFormat Format>
Seeds archiveSeeds(const std::string &test) {
  SavedArrays arrays;
  for (const Global &tensor : assembleTest(test).value_or(Module()).globals)
    if (bytesOf(tensor.type, tensor.elementCount()) <= 64 && bitsOf(tensor.type) >= 16)
      arrays[tensor.name] = {NpyHeader::naming(tensor.type, tensor.shape),
                             RawTensor::inHostMemory({}, nullptr).source};
  if (arrays.empty())
    return {};
  llvm::SmallString<0> bytes;
  llvm::raw_svector_ostream out(bytes);
  writeArchive(out, Format, arrays);
  return {std::string(bytes)};
}

Seeds replSeeds(const std::string &test) {
  const GoldenFile file(test);
  Seeds seeds;
  for (const GoldenFile::Invocation &invocation : file.invocations())
    if (invocation.command == "repl")
      seeds.insert(seeds.end(),
                   {invocation.input, withoutComments(test) + scriptMark + invocation.input});
  return seeds;
}

/// Any bytes are a program, so a test only lends its hash.
Seeds generatorSeeds(const std::string &test) {
  const uint64_t hash = llvm::xxh3_64bits(test);
  return {randomChoices(hash % allOpcodes().size(), hash)};
}

Seeds rewriterSeeds(const std::string &test) {
  if (!holdsCxxKernel(test))
    return {};
  const std::string kernel = withoutComments(test);
  return {kernel, "[aicore] void launch(void *s) { k<<<2, nullptr, s>>>(f(1)); }\n" + kernel};
}

} // namespace

llvm::ArrayRef<Target> allTargets() {
  using enum TensorFormat;
  static constexpr Target targets[] = {
      {"assembly", runSource, assemblySeeds},
      {"pto-ir", runPtoIr, ptoIrSeeds},
      {"bytecode", runBytecode, bytecodeSeeds},
      {"npy", runTensorFile<Npy>, npySeeds},
      {"npz", runTensorFile<Npz>, archiveSeeds<Npz>},
      {"safetensors", runTensorFile<Safetensors>, archiveSeeds<Safetensors>},
      {"repl", runRepl, replSeeds},
      {"generator", runGenerated, generatorSeeds},
      {"rewriter", runRewriter, rewriterSeeds}};
  return targets;
}

} // namespace ptovm::fuzz
