#include "tools/cli/prepared_run.h"

#include "assembler/text/operand_query.h"
#include "interp/engine/operands.h"
#include "interp/io/files.h"
#include "interp/run/elements.h"
#include "interp/state/fault.h"

#include <map>

namespace ptovm {
namespace {

/// Rank 0's copy, unless the flag names another.
Buffer bufferNamedBy(const TensorFlag &flag, llvm::StringRef option, const Module &module) {
  try {
    return findTensor(module, flag.name, flag.rank.value_or(RankId{}));
  } catch (const Fault &fault) {
    throw Fault(fault.code, formatText("{}: {}", option, fault.message), fault.help);
  }
}

/// A pointer parameter is flat, so its file may have any shape.
TensorFile::Fit fitOfTensor(const Module &module, const Global &tensor) {
  for (const Kernel &kernel : module.kernels)
    for (const Parameter &parameter : kernel.parameters)
      if (parameter.isPointer && parameter.name == tensor.name)
        return TensorFile::Fit::Length;
  return TensorFile::Fit::Shape;
}

TensorRef parseShowFlag(const Program &program, llvm::StringRef text) {
  constexpr int64_t mostElements = int64_t{1} << 24;
  llvm::Expected<TensorRef> operand = parseShownTensor(program.module(), text);
  if (!operand)
    throw Fault(Code::Input, llvm::toString(operand.takeError()));
  if (program.module().globals[std::get<GlobalId>(operand->base)].growable)
    return *operand;

  GlobalMemory memory;
  memory.declare(program.module());
  const int64_t count = OperandReader(program, memory, Core()).tensor(*operand).elementCount();
  if (count > mostElements)
    throw Fault(Code::Input, formatText("{} elements are too many to print", count),
                "save the tensor with --out");
  return *operand;
}

/// Opens each file once, since a pipe cannot be read twice.
class OpenTensorFiles {
public:
  explicit OpenTensorFiles(const Console &console) : console_(console) {}

  const TensorFile &of(const TensorFlag &flag) {
    if (!files_.contains(flag.path))
      files_.emplace(flag.path, TensorFile::open(console_.resolve(flag.path)));
    return files_.at(flag.path);
  }

private:
  const Console &console_;
  std::map<std::string, TensorFile> files_;
};

EntryRequest entryRequestOf(const RunFlags &flags, OpenTensorFiles &files) {
  EntryRequest request = flags.entry;
  request.command = "ptovm run " + flags.typedOptions();
  request.inputLength = [&](llvm::StringRef name, ElementType type) -> std::optional<int64_t> {
    const auto flag = std::ranges::find(flags.inputs, name, &TensorFlag::name);
    if (flag == flags.inputs.end())
      return std::nullopt;
    return files.of(*flag).elementCount(type);
  };
  return request;
}

} // namespace

PreparedRun::PreparedRun(const RunFlags &flags, const Console &console, Assembly assembly)
    : options_(flags.run), tolerance_(flags.tolerance), guard_(console) {
  Module &module = assembly.module;
  options_.assemblyWarnings = std::move(assembly.diagnostics);
  options_.maxMemoryBytes = static_cast<int64_t>(flags.program.assembly.limits.memoryBytes);
  OpenTensorFiles files(console);
  bindEntry(module, entryRequestOf(flags, files));

  for (const TensorFlag &flag : flags.inputs) {
    const GlobalId id = bufferNamedBy(flag, "--in", module).tensor();
    const Global &tensor = module.globals[id];
    const TensorFile &file = files.of(flag);
    // One rank's file overrides the file for all ranks, in whichever order they were typed.
    const auto place = flag.rank ? options_.inputs.end()
                                 : llvm::find_if(options_.inputs, [](const TensorInput &input) {
                                     return input.rank.has_value();
                                   });
    options_.inputs.insert(place,
                           {id, flag.rank, file.sourceFor(tensor, fitOfTensor(module, tensor))});
  }

  for (const TensorFlag &flag : flags.comparisons) {
    const Buffer buffer = bufferNamedBy(flag, "--compare", module);
    Global &tensor = module.globals[buffer.tensor()];
    const Wanted wanted{buffer, files.of(flag), fitOfTensor(module, tensor), flag.path};
    if (!tensor.growable)
      wanted.file.sourceFor(tensor, wanted.fit);
    comparisons_.push_back(wanted);
  }

  guard_.protectProgram(flags.program.path, module.sources);
  for (const TensorFlag &flag : flags.outputs) {
    outputs_.push_back({bufferNamedBy(flag, "--out", module), formatOfPath(flag.path),
                        flag.path == "-" ? "/dev/stdout" : flag.path});
    guard_.claim("--out", flag.path);
  }
  // Only now, since --out may update a tensor file in place.
  for (const TensorFlag &flag : flags.inputs)
    guard_.protect(flag.path, "read by --in");
  for (const TensorFlag &flag : flags.comparisons)
    guard_.protect(flag.path, "read by --compare");

  program_ = std::make_shared<const Program>(std::move(module));
  for (const std::string &text : flags.shows) {
    try {
      shows_.push_back({text, parseShowFlag(*program_, text)});
    } catch (const Fault &fault) {
      throw Fault(Code::Input, formatText("--show '{}': {}", text, fault.message), fault.help);
    }
  }
}

std::vector<ShownValues> PreparedRun::readShows(const Machine &machine) const {
  std::vector<ShownValues> memory;
  memory.reserve(shows_.size());
  for (const ShownOperand &shown : shows_)
    memory.push_back({shown.text, readElements(machine, shown.operand)});
  return memory;
}

Diagnostics PreparedRun::compare(const Machine &machine) const {
  Diagnostics failures;
  if (machine.status() != Machine::Status::Finished ||
      llvm::is_contained(options_.allowed, Code::Expect) ||
      llvm::is_contained(module().allowed, Code::Expect))
    return failures;
  for (const Wanted &wanted : comparisons_) {
    const Global tensor = tensorAsGrown(module(), machine.memory(), wanted.buffer);
    if (auto failure =
            compareTensor(tensor, machine.memory(), wanted.buffer,
                          *wanted.file.sourceFor(tensor, wanted.fit), wanted.path, tolerance_))
      failures.push_back(std::move(*failure));
  }
  return failures;
}

void PreparedRun::saveOutputs(OutputBatch &batch, const Machine &machine) const {
  if (machine.status() != Machine::Status::Finished)
    return;
  for (const Saved &output : outputs_)
    batch.add(output.path, [&](llvm::raw_ostream &out) {
      saveTensor(module(), machine.memory(), output.buffer, output.format, out);
    });
}

} // namespace ptovm
