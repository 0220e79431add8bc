#include "tools/session/prepared_run.h"

#include "assembler/link/entry_choice.h"
#include "assembler/spelling_of.h"
#include "interp/engine/operands.h"
#include "interp/run/code_survey.h"
#include "interp/run/elements.h"
#include "interp/state/fault.h"

#include <llvm/ADT/StringExtras.h>

#include <span>

namespace ptovm {
namespace {

/// Rank 0's copy, unless the argument names another.
Buffer bufferNamedBy(const TensorArgument &argument, llvm::StringRef option, const Module &module) {
  try {
    return findTensor(module, argument.name, argument.rank.value_or(RankId{}));
  } catch (const Fault &fault) {
    throw Fault(fault.code, formatText("{}: {}", option, fault.message), fault.help);
  }
}

std::string describeSource(const TensorArgument &argument) {
  return argument.contents ? argument.path : formatText("'{}'", argument.fileName());
}

/// What `--in P=&X` stands for.
TensorFile addressesFor(const TensorArgument &argument, const Module &module) {
  const GlobalId target = bufferNamedBy({argument.path.substr(1)}, "--in", module).tensor();
  const auto words = std::make_shared<std::vector<int64_t>>();
  for (const RankId rank : IdRange(RankId{module.ranks}))
    words->push_back(GmAddress(rank, target, 0).raw());
  const std::span<const std::byte> bytes = std::as_bytes(std::span(*words));
  return {RawTensor::inHostMemory({bytes.data(), bytes.size()}, words), describeSource(argument)};
}

/// A pointer parameter is flat, so its file may have any shape.
TensorFile::Fit fitOfTensor(const Module &module, const Global &tensor) {
  return isPointerParameter(module, tensor) ? TensorFile::Fit::Length : TensorFile::Fit::Shape;
}

/// An argument without a rank stands for every rank that has no argument of its own.
std::vector<RankId> ranksNamedBy(const TensorArgument &argument, llvm::ArrayRef<TensorArgument> all,
                                 const Module &module) {
  if (argument.rank)
    return {*argument.rank};
  std::vector<RankId> ranks;
  for (const RankId rank : IdRange(RankId{module.ranks}))
    if (llvm::none_of(all, [&](const TensorArgument &other) {
          return other.name == argument.name && other.rank == rank;
        }))
      ranks.push_back(rank);
  return ranks;
}

} // namespace

PreparedRun::PreparedRun(const LoadedProgram &loaded, RunRequest request,
                         const Surroundings &surroundings, TensorFiles files)
    : request_(std::move(request)), surroundings_(surroundings), options_(request_.run),
      limits_(loaded.request().assembly.limits), files_(std::move(files)), guard_(surroundings) {
  if (!options_.spelling)
    options_.spelling = &spellingOf(loaded.module());
  options_.assemblyWarnings = loaded.warnings();
  options_.maxMemoryBytes = static_cast<int64_t>(limits_.memoryBytes);
  if (limits_.work != 0)
    options_.maxEffort = limits_.work;
  expandBareArchives(loaded);
  LinkedProgram linked = loaded.link(entryRequestFor(loaded));
  program_ = std::move(linked.program);
  options_.assumed = std::move(linked.assumed);
  addInputs();
  addComparisons();
  guard_.protectProgram(loaded.request().path, module().sources);
  addOutputs();
  addShows();
}

PreparedRun PreparedRun::variant(const LoadedProgram &loaded, const ScheduleSpec &schedule) const {
  RunRequest request = request_;
  request.run.schedule = schedule;
  request.run.isReplay = schedule.kind != ScheduleSpec::Kind::Eager;
  return withRequest(loaded, std::move(request));
}

PreparedRun PreparedRun::withRequest(const LoadedProgram &loaded, RunRequest request) const {
  return {loaded, std::move(request), surroundings_, files_};
}

void PreparedRun::expandBareArchives(const LoadedProgram &loaded) {
  const auto isBare = [](const TensorArgument &argument) { return argument.name.empty(); };
  if (llvm::none_of(llvm::concat<TensorArgument>(request_.inputs, request_.comparisons), isBare))
    return;
  const std::vector<std::string> names = tensorNamesOf(loaded.module(), entryRequestFor(loaded));
  for (const TensorArgument &archive : llvm::make_filter_range(request_.comparisons, isBare))
    for (const std::string &key : files_.archiveAt(archive.path).keys())
      if (!llvm::is_contained(names, key))
        unmatchedKeys_.try_emplace(archive.path, key);
  files_.expandBareArchives(request_.inputs, "--in", names);
  files_.expandBareArchives(request_.comparisons, "--compare", names);
}

const TensorArgument *PreparedRun::inputOf(llvm::StringRef name, std::optional<RankId> rank) const {
  const TensorArgument *found = nullptr;
  for (const TensorArgument &input : request_.inputs)
    if (input.name == name && !input.givesAddresses() && (!found || input.rank == rank))
      found = &input;
  return found;
}

// A comparison has tolerances, so its type counts for more than that of the input.
std::optional<ElementType> PreparedRun::typeOfFiles(llvm::StringRef name) {
  const TensorArgument *input = inputOf(name);
  for (const TensorArgument &compared : request_.comparisons)
    if (const auto type = compared.name == name ? files_.of(compared).elementType() : std::nullopt)
      if (!input || files_.of(*input).byteCount() % bytesOf(*type) == 0)
        return type;
  return input ? files_.of(*input).elementType() : std::nullopt;
}

std::vector<int64_t> PreparedRun::shapeOfFiles(llvm::StringRef name) {
  for (const TensorArgument &argument :
       llvm::concat<TensorArgument>(request_.inputs, request_.comparisons))
    if (argument.name == name && !argument.givesAddresses())
      if (std::vector<int64_t> shape = files_.of(argument).shape(); shape.size() > 1)
        return shape;
  return {};
}

TensorFile PreparedRun::fileFor(const TensorArgument &argument, const Global &tensor) {
  const TensorFile file = files_.of(argument);
  return takesAnyType(module(), tensor) && file.elementType() != tensor.type ? file.asBytes()
                                                                             : file;
}

EntryRequest PreparedRun::entryRequestFor(const LoadedProgram &loaded) {
  const auto inputLength = [this, &loaded](llvm::StringRef name,
                                           ElementType type) -> std::optional<int64_t> {
    const auto input = std::ranges::find(request_.inputs, name, &TensorArgument::name);
    if (input == request_.inputs.end())
      return std::nullopt;
    if (input->givesAddresses())
      return int64_t{loaded.module().ranks} * 64 / bitsOf(type);
    const TensorFile file = files_.of(*input);
    const bool isBytes = llvm::any_of(loaded.module().kernels, [&](const Kernel &kernel) {
      return llvm::any_of(kernel.parameters, [&](const Parameter &parameter) {
        return parameter.takesAnyType && parameter.name == name;
      });
    });
    return isBytes ? file.byteCount() * 8 / bitsOf(type) : file.elementCount(type);
  };
  const std::string &entry =
      request_.entry.empty() ? loaded.request().assembly.entry : request_.entry;
  return {entry,
          request_.arguments,
          inputLength,
          request_.commandToRepeat(),
          [this](llvm::StringRef name) { return typeOfFiles(name); },
          [this](llvm::StringRef name) { return shapeOfFiles(name); }};
}

void PreparedRun::addShows() {
  for (const std::string &text : request_.shows) {
    try {
      shows_.push_back({text, parseShown(*program_, text)});
    } catch (const Fault &fault) {
      throw Fault(Code::Input, formatText("--show '{}': {}", text, fault.message), fault.help);
    }
    options_.results.push_back({shows_.back().operand, TensorResult::Use::Shown});
  }
}

void PreparedRun::addInputs() {
  const Module &module = this->module();
  for (const TensorArgument &argument : request_.inputs) {
    const GlobalId id = bufferNamedBy(argument, "--in", module).tensor();
    const Global &tensor = module.globals[id];
    if (tensor.name != argument.name)
      throw Fault(Code::Input, formatText("--in: {} points to {}, so it takes no input of its own",
                                          argument.name, tensor.name));
    if (argument.checkType && !takesAnyType(module, tensor))
      argument.checkType(tensor);
    const TensorFile file =
        argument.givesAddresses() ? addressesFor(argument, module) : fileFor(argument, tensor);
    // One rank's file overrides the file for all ranks, in whichever order they were typed.
    const auto place = argument.rank ? options_.inputs.end()
                                     : llvm::find_if(options_.inputs, [](const TensorInput &input) {
                                         return input.rank.has_value();
                                       });
    options_.inputs.insert(place,
                           {id, argument.rank, file.sourceFor(tensor, fitOfTensor(module, tensor)),
                            describeSource(argument), file.shape(), false,
                            argument.unwritten.value_or(std::vector<ByteRange>())});
  }
}

void PreparedRun::addComparisons() {
  const Module &module = this->module();
  request_.tolerances.requireCompared([&](llvm::StringRef name) {
    return std::ranges::find(request_.comparisons, name, &TensorArgument::name) !=
           request_.comparisons.end();
  });
  for (const TensorArgument &argument : request_.comparisons) {
    const GlobalId id = bufferNamedBy(argument, "--compare", module).tensor();
    const Global &tensor = module.globals[id];
    WantedTensor wanted{id,
                        ranksNamedBy(argument, request_.comparisons, module),
                        fileFor(argument, tensor),
                        fitOfTensor(module, tensor),
                        argument.fileName(),
                        request_.tolerances.of(argument.name)};
    if (!tensor.growable)
      wanted.file.sourceFor(tensor, wanted.fit);
    for (const RankId rank : wanted.ranks)
      options_.results.push_back(TensorResult::whole({rank, id}, TensorResult::Use::Compared));
    if (std::vector<TensorInput> &shapes = options_.comparedShapes; !wanted.file.shape().empty())
      shapes.insert(argument.rank ? shapes.end() : shapes.begin(),
                    {id, argument.rank, nullptr, describeSource(argument), wanted.file.shape()});
    // The program's own `.allow expect` is about its own lines.
    if (!llvm::is_contained(options_.allowed, Code::Expect))
      comparisons_.push_back(std::move(wanted));
  }
}

void PreparedRun::addOutputs() {
  const Module &module = this->module();
  for (const TensorArgument &argument : request_.comparisons)
    if (!argument.contents)
      guard_.protect(argument.path, "read by --compare");
  const auto save = [&](const TensorArgument &argument, Buffer buffer, TensorResult::Use use) {
    const TensorArgument *input = inputOf(argument.name, buffer.rank());
    const bool keepsHeader = input && takesAnyType(module, module.globals[buffer.tensor()]);
    if (!argument.path.empty())
      outputs_.add(argument, buffer, keepsHeader ? files_.of(*input).plainHeader() : std::nullopt,
                   guard_);
    options_.results.push_back(TensorResult::whole(buffer, use));
  };
  for (const TensorArgument &argument : request_.outputs) {
    if (!argument.name.empty())
      save(argument, bufferNamedBy(argument, "--out", module), TensorResult::Use::Saved);
    else if (module.globals.empty())
      throw Fault(Code::Input, "--out: the program has no tensor");
    else
      for (const GlobalId id : IdRange(module.globals.nextId()))
        save({module.globals[id].name, {}, argument.path}, {RankId{}, id},
             TensorResult::Use::Returned);
  }
  for (const GlobalId id :
       IdRange(request_.returnsEveryTensor ? module.globals.nextId() : GlobalId{})) {
    const TensorArgument *input = inputOf(module.globals[id].name);
    for (const RankId rank : IdRange(RankId{module.ranks}))
      options_.results.push_back(
          TensorResult::whole({rank, id}, input && input->unwritten ? TensorResult::Use::Kept
                                                                    : TensorResult::Use::Returned));
  }
  // Only now, since --out may update an input in place.
  for (const TensorArgument &argument : request_.inputs) {
    if (argument.isInArchive())
      outputs_.requireNothingLost(surroundings_, argument.path, files_.archiveAt(argument.path));
    if (!argument.contents && !argument.givesAddresses())
      guard_.protect(argument.path, "read by --in");
  }
  for (const DumpRequest &dump : request_.dumps)
    guard_.claim("--dump", dump.path, OutputGuard::Content::Tensor);
  guard_.claim("--trace", request_.tracePath);
  guard_.claim("--timeline", request_.timelinePath);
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
  if (machine.status() == Machine::Status::Finished)
    llvm::append_range(failures, findIdleArchives(machine));
  return failures;
}

// With the wrong key for its output, an archive would only compare the inputs with themselves.
Diagnostics PreparedRun::findIdleArchives(const Machine &machine) const {
  Diagnostics failures;
  for (const auto &[path, key] : unmatchedKeys_) {
    const auto isWrittenAndFromIt = [&](const WantedTensor &wanted) {
      return wanted.name.starts_with(path) && llvm::any_of(wanted.ranks, [&](RankId rank) {
               return machine.memory().isWritten({rank, wanted.tensor});
             });
    };
    if (!comparisons_.empty() && llvm::none_of(comparisons_, isWrittenAndFromIt))
      failures.push_back(
          Diagnostic(Code::Expect,
                     formatText("'{}' is compared with no tensor that the run wrote, and its array "
                                "{} has the name of none",
                                path, key))
              .withHelp(formatText("join the two names, as in --compare NAME={}:{}", path, key)));
  }
  return failures;
}

size_t PreparedRun::expectationCount() const {
  const bool skipsLines = llvm::is_contained(options_.allowed, Code::Expect) ||
                          llvm::is_contained(module().allowed, Code::Expect);
  return comparisons_.size() + (skipsLines ? 0 : module().expectations.size());
}

void PreparedRun::saveOutputs(OutputBatch &batch, const Machine &machine) const {
  if (machine.status() == Machine::Status::Finished)
    outputs_.save(batch, machine);
}

} // namespace ptovm
