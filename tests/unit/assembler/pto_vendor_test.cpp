// The vendor's own PTO IR files, which lie beside the checkout. PTOVM_LARGE_CASES=1 adds the cases
// with 400 MB of weights, and PTOVM_CASES=TEXT keeps only those whose name holds the text.
#include "assembler/link/entry.h"
#include "interp/io/tensor_file.h"
#include "isa/diag/render.h"
#include "isa/module/codec.h"
#include "isa/module/disassembler.h"
#include "tests/unit/support/numpy.h"
#include "tests/unit/support/paths.h"
#include "tests/unit/support/programs.h"

#include <doctest/doctest.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/Process.h>

#include <cmath>
#include <cstring>

namespace ptovm::test {
namespace {

constexpr int64_t largeCaseElements = 100'000'000;

class VendorCase {
public:
  explicit VendorCase(std::string folder)
      : folder_(std::move(folder)),
        description_(llvm::cantFail(llvm::json::parse(contentsOf(folder_ + "/case.json")))) {}

  bool isLarge() const {
    return llvm::any_of(list("args"), [](const llvm::json::Value &argument) {
      return number(argument, "count") > largeCaseElements;
    });
  }

  void check() const {
    AssemblyOptions options;
    options.product = findProduct(text(description_, "arch"));
    options.sync = SyncMode::Auto;
    Module module = assembleText(contentsOf(folder_ + "/kernel.pto"), options);
    bindEntry(module, request());
    RunOptions run;
    for (const llvm::json::Value &argument : list("args"))
      if (const llvm::json::Value *fill = argument.getAsObject()->get("fill");
          fill && fill->getAsObject())
        run.inputs.push_back(inputFor(module, text(argument, "name"), *fill));
    const Simulation simulation = runProgram(std::make_shared<Program>(std::move(module)), run);
    INFO(renderFindings(simulation));
    CHECK(verdictOf(simulation.findings()) == Verdict::Ok);
    for (const llvm::json::Value &expected : list("expect"))
      checkBuffer(simulation.machine(), expected);
  }

private:
  static std::string text(const llvm::json::Value &object, llvm::StringRef key) {
    return object.getAsObject()->getString(key).value_or("").str();
  }
  static double number(const llvm::json::Value &object, llvm::StringRef key) {
    return object.getAsObject()->getNumber(key).value_or(0);
  }
  const llvm::json::Array &list(llvm::StringRef key) const {
    return *description_.getAsObject()->getArray(key);
  }

  EntryRequest request() const {
    EntryRequest request{text(description_, "entry")};
    if (const std::string vector = text(description_, "vector_entry"); !vector.empty())
      request.entry += "," + vector;
    for (const llvm::json::Value &argument : list("args"))
      if (const llvm::json::Value *scalar = argument.getAsObject()->get("scalar"))
        llvm::raw_string_ostream(request.arguments.emplace_back(text(argument, "name"), "").second)
            << *scalar;
    request.inputLength = [this](llvm::StringRef name, ElementType) -> std::optional<int64_t> {
      for (const llvm::json::Value &argument : list("args"))
        if (text(argument, "name") == name)
          return static_cast<int64_t>(number(argument, "count"));
      return std::nullopt;
    };
    return request;
  }

  static TensorInput inputFor(const Module &module, const std::string &name,
                              const llvm::json::Value &fill) {
    const GlobalId id = findTensor(module, name, {}).tensor();
    const Global &tensor = module.globals[id];
    const std::string bytes =
        randomFill(tensor.type, tensor.elementCount(), static_cast<uint32_t>(number(fill, "seed")),
                   number(fill, "low"), number(fill, "high"));
    const TensorFile file(llvm::MemoryBuffer::getMemBufferCopy(bytes), TensorFormat::Raw);
    return {id, std::nullopt, file.sourceFor(tensor)};
  }

  void checkBuffer(const Machine &machine, const llvm::json::Value &expected) const {
    const Buffer buffer = findTensor(machine.module(), text(expected, "name"), {});
    const ElementType type = machine.module().globals[buffer.tensor()].type;
    const std::string archive = contentsOf(folder_ + "/" + text(expected, "file"));
    const std::string indices = npzArray(archive, "index");
    const std::string values = npzArray(archive, "value");
    REQUIRE(!indices.empty());
    REQUIRE(indices.size() == values.size());
    const double atol = number(expected, "atol");
    const double rtol = number(expected, "rtol");
    for (size_t offset = 0; offset < indices.size(); offset += sizeof(int64_t)) {
      int64_t index = 0;
      double wanted = 0;
      std::memcpy(&index, &indices[offset], sizeof index);
      std::memcpy(&wanted, &values[offset], sizeof wanted);
      const double got =
          machine.memory().load(buffer.address(bytesOf(type, index)), type).toDouble();
      if (std::abs(got - wanted) <= atol + rtol * std::abs(wanted))
        continue;
      FAIL_CHECK(text(expected, "name") << "[" << index << "] is " << got << ", not " << wanted);
      return;
    }
  }

  std::string folder_;
  llvm::json::Value description_;
};

void checkDisassemblyOf(const Module &module) {
  CHECK(encode(assembleText(disassemble(module))) == encode(module));
}

} // namespace

TEST_CASE("the vendor's kernels compute the vendor's values, and the checker finds no error") {
  const std::optional<std::string> cases = sharedPath("pto-ir/cases");
  if (!cases)
    return;
  const bool wantsLarge = llvm::sys::Process::GetEnv("PTOVM_LARGE_CASES").has_value();
  const std::string filter = llvm::sys::Process::GetEnv("PTOVM_CASES").value_or("");
  size_t checked = 0;
  for (const std::string &name : namesIn(*cases)) {
    INFO(name);
    const VendorCase vendorCase(*cases + "/" + name);
    if (llvm::StringRef(name).contains(filter) && (wantsLarge || !vendorCase.isLarge())) {
      vendorCase.check();
      ++checked;
    }
  }
  CHECK(checked > 0);
}

TEST_CASE("the vendor's files assemble, and their disassembly gives the same bytecode") {
  const std::optional<std::string> folder = sharedPath("pto-ir");
  if (!folder)
    return;
  for (const std::string &name : namesIn(*folder + "/cases")) {
    INFO(name);
    checkDisassemblyOf(assembleText(contentsOf(*folder + "/cases/" + name + "/kernel.pto")));
  }
  const std::vector<std::string> corpus = namesIn(*folder + "/corpus");
  REQUIRE_FALSE(corpus.empty());
  size_t accepted = 0;
  std::string refusals;
  for (const std::string &name : corpus) {
    const std::string path = *folder + "/corpus/" + name;
    INFO(path);
    const Assembly assembly = assemble(contentsOf(path), path, {});
    refusals += renderToString(assembly.diagnostics, assembly.module.sources);
    if (!assembly.ok())
      continue;
    ++accepted;
    checkDisassemblyOf(assembly.module);
  }
  INFO(refusals);
  CHECK(accepted * 100 >= corpus.size() * 98);
}

} // namespace ptovm::test
