#include "tools/cli/prepared_run.h"

#include "assembler/text/operand_query.h"
#include "interp/engine/operands.h"
#include "interp/io/files.h"
#include "interp/run/code_survey.h"
#include "interp/run/elements.h"
#include "interp/state/fault.h"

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
  return isPointerParameter(module, tensor) ? TensorFile::Fit::Length : TensorFile::Fit::Shape;
}

/// A flag without a rank stands for every rank that has no flag of its own.
std::vector<RankId> ranksNamedBy(const TensorFlag &flag, llvm::ArrayRef<TensorFlag> all,
                                 const Module &module) {
  if (flag.rank)
    return {*flag.rank};
  std::vector<RankId> ranks;
  for (const RankId rank : IdRange(RankId{module.ranks}))
    if (llvm::none_of(all, [&](const TensorFlag &other) {
          return other.name == flag.name && other.rank == rank;
        }))
      ranks.push_back(rank);
  return ranks;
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

} // namespace

PreparedRun::PreparedRun(const RunFlags &flags, const Console &console, Assembly assembly)
    : options_(flags.run), guard_(console) {
  Module &module = assembly.module;
  options_.assemblyWarnings = std::move(assembly.diagnostics);
  options_.maxMemoryBytes = static_cast<int64_t>(flags.program.assembly.limits.memoryBytes);
  bindProgram(flags, console, module);
  addInputs(flags, console, module);
  addComparisons(flags, console, module);
  addOutputs(flags, module);

  program_ = std::make_shared<const Program>(std::move(module));
  for (const std::string &text : flags.shows) {
    try {
      shows_.push_back({text, parseShowFlag(*program_, text)});
    } catch (const Fault &fault) {
      throw Fault(Code::Input, formatText("--show '{}': {}", text, fault.message), fault.help);
    }
    options_.results.push_back({shows_.back().operand, TensorResult::Use::Shown});
  }
}

const TensorFile &PreparedRun::fileOf(const TensorFlag &flag, const Console &console) {
  if (!files_.contains(flag.path))
    files_.emplace(flag.path, TensorFile::open(console.resolve(flag.path)));
  return files_.at(flag.path);
}

void PreparedRun::bindProgram(const RunFlags &flags, const Console &console, Module &module) {
  EntryRequest request = flags.entry;
  request.command = "ptovm run " + flags.typedOptions();
  request.inputLength = [&](llvm::StringRef name, ElementType type) -> std::optional<int64_t> {
    const auto flag = std::ranges::find(flags.inputs, name, &TensorFlag::name);
    if (flag == flags.inputs.end())
      return std::nullopt;
    return fileOf(*flag, console).elementCount(type);
  };
  const std::vector<Kernel> entries = bindEntry(module, request);
  const AssemblyOptions &given = flags.program.assembly;
  options_.assumed =
      assumptionsOfLaunch(module, entries, {given.sync.has_value(), given.blocks.has_value()});
}

void PreparedRun::addInputs(const RunFlags &flags, const Console &console, const Module &module) {
  for (const TensorFlag &flag : flags.inputs) {
    const GlobalId id = bufferNamedBy(flag, "--in", module).tensor();
    const Global &tensor = module.globals[id];
    const TensorFile &file = fileOf(flag, console);
    // One rank's file overrides the file for all ranks, in whichever order they were typed.
    const auto place = flag.rank ? options_.inputs.end()
                                 : llvm::find_if(options_.inputs, [](const TensorInput &input) {
                                     return input.rank.has_value();
                                   });
    options_.inputs.insert(place,
                           {id, flag.rank, file.sourceFor(tensor, fitOfTensor(module, tensor)),
                            formatText("'{}'", flag.path), file.shape()});
  }
}

void PreparedRun::addComparisons(const RunFlags &flags, const Console &console,
                                 const Module &module) {
  flags.tolerances.requireCompared([&](llvm::StringRef name) {
    return std::ranges::find(flags.comparisons, name, &TensorFlag::name) != flags.comparisons.end();
  });
  for (const TensorFlag &flag : flags.comparisons) {
    const GlobalId id = bufferNamedBy(flag, "--compare", module).tensor();
    const Global &tensor = module.globals[id];
    WantedTensor wanted{id,
                        ranksNamedBy(flag, flags.comparisons, module),
                        fileOf(flag, console),
                        fitOfTensor(module, tensor),
                        flag.path,
                        flags.tolerances.of(flag.name)};
    if (!tensor.growable)
      wanted.file.sourceFor(tensor, wanted.fit);
    for (const RankId rank : wanted.ranks)
      options_.results.push_back(TensorResult::whole({rank, id}, TensorResult::Use::Compared));
    if (options_.check && !wanted.file.shape().empty() &&
        !llvm::is_contained(options_.allowed, Code::Input) &&
        !llvm::is_contained(module.allowed, Code::Input))
      comparedShapes_.insert(
          flag.rank ? comparedShapes_.end() : comparedShapes_.begin(),
          {id, flag.rank, nullptr, formatText("'{}'", flag.path), wanted.file.shape()});
    // The program's own `.allow expect` is about its own lines.
    if (!llvm::is_contained(options_.allowed, Code::Expect))
      comparisons_.push_back(std::move(wanted));
  }
}

void PreparedRun::addOutputs(const RunFlags &flags, const Module &module) {
  guard_.protectProgram(flags.program.path, module.sources);
  for (const TensorFlag &flag : flags.comparisons)
    guard_.protect(flag.path, "read by --compare");
  for (const TensorFlag &flag : flags.outputs) {
    const Buffer buffer = bufferNamedBy(flag, "--out", module);
    outputs_.push_back(
        {buffer, formatOfPath(flag.path), flag.path == "-" ? "/dev/stdout" : flag.path});
    options_.results.push_back(TensorResult::whole(buffer, TensorResult::Use::Saved));
    guard_.claim("--out", flag.path, OutputGuard::Content::Tensor);
  }
  // Only now, since --out may update an input in place.
  for (const TensorFlag &flag : flags.inputs)
    guard_.protect(flag.path, "read by --in");
}

std::vector<ShownValues> PreparedRun::readShows(const Machine &machine) const {
  std::vector<ShownValues> memory;
  memory.reserve(shows_.size());
  for (const ShownOperand &shown : shows_)
    memory.push_back({shown.text, readElements(machine, shown.operand)});
  return memory;
}

Diagnostics PreparedRun::compare(const Machine &machine) const {
  // A fault that the program expects is no error, and would let the run pass unchecked.
  const bool isExcused = machine.status() == Machine::Status::Faulted &&
                         std::ranges::count(module().expectedFindings, machine.fault().code,
                                            &ExpectedFinding::code) > 0;
  Diagnostics failures;
  for (const WantedTensor &wanted : comparisons_) {
    if (isExcused)
      failures.emplace_back(Code::Expect,
                            formatText("{} cannot be compared with '{}': the run did not finish",
                                       module().globals[wanted.tensor].name, wanted.name));
    else if (machine.status() == Machine::Status::Finished)
      if (std::optional<Diagnostic> failure = compareTensor(machine, wanted))
        failures.push_back(std::move(*failure));
  }
  return failures;
}

size_t PreparedRun::expectationCount() const {
  const bool skipsLines = llvm::is_contained(options_.allowed, Code::Expect) ||
                          llvm::is_contained(module().allowed, Code::Expect);
  return comparisons_.size() + (skipsLines ? 0 : module().expectations.size());
}

void PreparedRun::requireUnchangedFiles() const {
  for (const auto &[path, file] : files_)
    file.requireUnchanged();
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
