#include "tools/python/commands.h"

#include "tools/report/edit_report.h"
#include "tools/report/explore_report.h"
#include "tools/report/info_report.h"
#include "tools/report/run_report.h"
#include "tools/report/text_report.h"

namespace ptovm::python {
namespace {

/// Whatever the options of any call fill in.
struct Settings {
  explicit Settings(llvm::StringRef command, ProgramRequest loaded = {})
      : program(std::move(loaded)), edit(command, program) {
    if (command == "load") {
      options.recording(run.words, [&] { addAssemblyOptions(options, program.assembly); });
    } else if (command == "info") {
      addArgumentOption(options, run);
    } else if (command == "fix" || command == "trim") {
      addRunOptions(options, run, RunScope::Checks);
      edit.declare(options, "");
    } else if (command == "explore") {
      addRunOptions(options, run, RunScope::Results);
      addExploreOptions(options, search);
    } else {
      addRunOptions(options, run, RunScope::SingleRun);
      run.returnsEveryTensor = true;
      run.wantsTimeReport = run.wantsTimeline = command == "profile";
    }
    options.toggle("--quiet", "", isQuiet);
  }
  Settings(const Settings &) = delete;
  Settings &operator=(const Settings &) = delete;
  ~Settings() = default;

  void take(const Call &call) {
    for (const auto &[name, value] : call.options)
      options.named(name).take(value);
    takeArrays("--in", call.inputs, run.inputs, ".npy");
    takeArrays("--compare", call.comparisons, run.comparisons, ".expected.npy");
  }

  void takeArrays(const std::string &option, const std::map<std::string, HostArray> &arrays,
                  std::vector<TensorArgument> &arguments, const std::string &fileEnding) {
    for (const auto &[operand, array] : arrays) {
      TensorArgument &argument = arguments.emplace_back(parseTensorName(operand));
      argument.path = option == "--in" ? "the array" : "the expected array";
      argument.contents = array.asFile(argument.path);
      // A command that repeats the run needs the array in a file.
      run.words.insert(run.words.end(),
                       {option, formatText("{}={}{}", operand, operand, fileEnding)});
    }
  }

  ProgramRequest program;
  RunRequest run;
  ExploreRequest search;
  EditOutput edit;
  bool isQuiet = false;
  OptionList options;
};

/// One call, from its options to its two reports.
class Performance {
public:
  Performance(llvm::StringRef command, ProgramRequest program)
      : command_(command), settings_(command, std::move(program)) {
    textConsole_.keepsOutput = true;
    jsonConsole_.json = true;
  }

  Answer load(const std::optional<std::string> &contents, const Call &call) && {
    settings_.run.words = {settings_.program.path};
    return answer(call, [&] {
      auto kernel = std::make_shared<LoadedKernel>();
      kernel->contents = contents ? *contents : readProgram(settings_.program, textConsole_);
      kernel->words = settings_.run.words;
      const LoadedProgram &loaded =
          kernel->loaded.emplace(settings_.program, kernel->contents, textConsole_);
      answer_.kernel = std::move(kernel);
      report([&](const Console &console) {
        reportOutcome(console, Verdict::Ok, loaded.warnings(), loaded.module().sources);
      });
    });
  }

  using Runner = llvm::function_ref<RunResult(RunRequest, const Surroundings &, RunListener)>;

  Answer perform(const LoadedKernel &kernel, const Call &call, CallLink &link, Runner runner) && {
    settings_.run.words = kernel.words;
    settings_.run.run.cancel = &link.isCancelled;
    return answer(call, [&] {
      if (command_ == "info")
        describe(*kernel.loaded);
      else if (command_ == "explore")
        explore(*kernel.loaded);
      else if (command_ == "fix")
        edit<FileFixer>(kernel);
      else if (command_ == "trim")
        edit<FileTrimmer>(kernel);
      else
        run(link, runner);
    });
  }

private:
  Answer answer(const Call &call, llvm::function_ref<void()> work) {
    try {
      settings_.take(call);
      textConsole_.quiet = settings_.isQuiet;
      work();
    } catch (const Cancelled &) {
      // The caller raises what has interrupted it, and reads no answer.
      return {};
    } catch (...) {
      report([failure = std::current_exception()](const Console &console) {
        reportFailure(console, failure);
      });
    }
    return std::move(answer_);
  }

  void report(llvm::function_ref<void(const Console &)> write) {
    write(textConsole_);
    write(jsonConsole_);
  }

  void describe(const LoadedProgram &program) {
    const std::vector<EntryInfo> entries = describeEntries(program, settings_.run.arguments);
    report([&](const Console &console) { reportInfo(console, program, entries); });
  }

  void explore(const LoadedProgram &program) {
    const PreparedRun prepared(program, settings_.run, textConsole_);
    const ExploreResult result = explorePrepared(prepared, settings_.search);
    report([&](const Console &console) {
      reportExploration(console, prepared, settings_.search, result);
    });
  }

  template <typename Editor>
  void edit(const LoadedKernel &kernel) {
    const Editor editor(settings_.program, kernel.contents, settings_.run, textConsole_);
    settings_.edit.claim(editor.original(), textConsole_);
    const auto result = editor.edit();
    settings_.edit.save(result, result.findings, textConsole_);
    report([&](const Console &console) { reportEdit(console, settings_.edit, result); });
    answer_.editedProgram = result.program.contents;
  }

  void run(CallLink &link, Runner runner) {
    const auto print = [&link](llvm::StringRef line) {
      const std::scoped_lock lock(link.mutex);
      (link.printed += line) += '\n';
    };
    RunResult result = runner(std::move(settings_.run), textConsole_, {print});
    report([&](const Console &console) { reportRun(console, result, link.printed); });
    answer_.hasRun = true;
    answer_.timeline = std::move(result.recorded.timeline);

    const Module &module = result.machine().module();
    const GlobalMemory &memory = result.machine().memory();
    for (const GlobalId id : IdRange(module.globals.nextId()))
      for (const RankId rank : IdRange(RankId{module.ranks})) {
        const Global tensor = tensorAsGrown(module, memory, {rank, id});
        answer_.tensors[tensor.name].push_back({tensor.name, tensor.type, shownShapeOf(tensor),
                                                memory.contentsOf({rank, id}),
                                                memory.isWritten({rank, id})});
      }
    for (const Global &tensor : module.globals)
      for (const std::string &name : tensor.otherNames)
        answer_.tensors[name] = answer_.tensors[tensor.name];
  }

  llvm::StringRef command_;
  Settings settings_;
  Answer answer_;
  llvm::raw_string_ostream text_{answer_.text};
  llvm::raw_string_ostream json_{answer_.json};
  Console textConsole_{text_, text_};
  Console jsonConsole_{json_, json_};
};

} // namespace

TensorFile HostArray::asFile(const std::string &name) const {
  return {name, header, [held = bytes]() -> SharedContents {
            return llvm::MemoryBuffer::getMemBuffer(held, "", /*RequiresNullTerminator=*/false);
          }};
}

std::vector<Option> optionsOfCall(llvm::StringRef command) {
  std::vector<Option> options = Settings(command).options.all();
  for (Option &option : options)
    option.handle = nullptr;
  return options;
}

Answer load(const std::string &path, const std::optional<std::string> &contents, const Call &call) {
  return Performance("load", {path}).load(contents, call);
}

Answer perform(llvm::StringRef command, const LoadedKernel &kernel, const Call &call,
               CallLink &link) {
  return Performance(command, kernel.loaded->request())
      .perform(kernel, call, link,
               [&](RunRequest request, const Surroundings &around, const RunListener &listener) {
                 return runPrepared({*kernel.loaded, std::move(request), around}, listener);
               });
}

Answer launch(Device &device, llvm::ArrayRef<TensorBinding> bindings, llvm::StringRef command,
              const LoadedKernel &kernel, const Call &call, CallLink &link) {
  return Performance(command, kernel.loaded->request())
      .perform(kernel, call, link,
               [&](RunRequest request, const Surroundings &around, const RunListener &listener) {
                 return device.launch(*kernel.loaded, std::move(request), bindings, around,
                                      listener);
               });
}

} // namespace ptovm::python
