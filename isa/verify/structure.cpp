// Faults that only a damaged or hand-made module can have.
#include "isa/module/operands.h"
#include "isa/support/format.h"
#include "isa/verify/stages.h"

#include <algorithm>
#include <utility>

namespace ptovm {
namespace {

class StructureCheck {
public:
  explicit StructureCheck(const Module &module) : module_(module) {}

  std::optional<std::string> run() {
    checkHeader();
    checkSources();
    checkDeclarations();
    checkKernels();
    checkVariables();
    checkExpectations();
    for (const Instruction &instruction : module_.code)
      checkInstruction(instruction);
    if (!fault_)
      checkBodies();
    return fault_;
  }

private:
  bool require(bool condition, llvm::StringRef what) {
    if (!condition && !fault_)
      fault_ = formatText("it has an invalid {}", what);
    return condition;
  }

  template <typename Enum>
  void requireWord(Enum value, llvm::StringRef words, llvm::StringRef what) {
    require(!wordAt(words, indexOf(value)).empty(), what);
  }

  void checkType(ElementType type) { require(indexOf(type) < elementTypeCount, "element type"); }
  void checkLocation(LocationId id) { require(module_.sources.locations.contains(id), "location"); }
  void checkCode(Code code) { require(indexOf(code) < allCodes().size(), "finding code"); }
  void checkNumber(Scalar number) {
    require(number.type == ElementType::I64 || number.type == ElementType::F64, "constant");
  }

  void checkHeader() {
    const auto profiles = allProfiles();
    require(std::ranges::find(profiles, module_.arch, &Profile::arch) != profiles.end(), "profile");
    if (module_.card)
      require(!nameOf(*module_.card).empty() && infoOf(*module_.card).arch == module_.arch, "card");
    require(module_.registers.size() >= specialRegisterCount, "list of registers");
  }

  void checkSources() {
    const SourceMap &sources = module_.sources;
    for (const SourceFile &file : sources.files)
      requireWord(file.language, languageWords, "language");
    for (LocationId id : IdRange(sources.locations.nextId())) {
      const SourceLocation &location = sources.locations[id];
      require(sources.files.contains(location.file), "source file");
      require(!location.parent || *location.parent < id, "chain of locations");
    }
  }

  void checkDeclarations() {
    for (const Constant &constant : module_.constants)
      checkNumber(constant.value);
    for (const Global &global : module_.globals) {
      checkType(global.type);
      checkLocation(global.location);
      checkInitializer(global.initializer);
    }
    for (const ViewDecl &view : module_.views) {
      checkType(view.type);
      requireWord(view.layout, layoutWords, "layout");
      require(view.dimensions >= 1 && view.dimensions <= maxDimensions, "view");
    }
    for (const TileDecl &tile : module_.tiles) {
      checkType(tile.type.element);
      checkLocation(tile.location);
      requireWord(tile.type.space, spaceWords, "buffer");
      requireWord(tile.type.layout, layoutWords, "layout");
      require(tile.type.pad <= PadKind::Custom, "padding");
      require(tile.type.compaction <= Compaction::RowPlusOne, "compact mode");
    }
    for (const EventDecl &event : module_.events) {
      checkLocation(event.location);
      require(event.from <= Pipe::All && event.to <= Pipe::All, "pipe");
    }
    for (const FifoDecl &fifo : module_.fifos) {
      checkLocation(fifo.location);
      require(fifo.direction <= FifoDirection::VectorToCube, "FIFO");
    }
    for (const PrivateDecl &object : module_.privates)
      checkLocation(object.location);
  }

  void checkVariables() {
    for (const Variable &variable : module_.variables) {
      checkType(variable.type);
      require(variable.begin < variable.end && indexOf(variable.end) <= module_.code.size(),
              "range of a variable");
      if (const auto *value = std::get_if<Value>(&variable.home)) {
        checkOperand(*value);
        require(!value->reg || isInteger(value->constant.type), "variable");
      } else {
        require(module_.privates.contains(std::get<PrivateId>(variable.home)), "variable");
      }
    }
  }

  void checkInitializer(const Initializer &initializer) {
    const size_t count = initializer.arguments.size();
    const size_t counts[] = {0, 1, count, 2, 3, 0};
    require(indexOf(initializer.kind) < std::size(counts) &&
                counts[indexOf(initializer.kind)] == count,
            "initial value");
    for (const Expression &argument : initializer.arguments)
      require(argument.isWellFormed(), "expression");
  }

  void checkKernels() {
    for (const Kernel &kernel : module_.kernels) {
      checkLocation(kernel.location);
      requireWord(kernel.exit, exitPolicyWords, "exit policy");
      requireWord(kernel.sync, syncModeWords, "sync mode");
      require(kernel.subs == 1 || kernel.subs == 2, "count of vector cores");
      require(!kernel.sections.empty() && (kernel.isEntry || !kernel.isPaired), "kernel");
      for (const Section &section : kernel.sections)
        requireWord(section.kind, coreKindWords, "kind of core");
      for (const Parameter &parameter : kernel.parameters) {
        checkType(parameter.type);
        requireWord(parameter.role, parameterRoleWords, "role of a parameter");
        require(!parameter.takesAnyType ||
                    (parameter.isPointer && parameter.type == ElementType::U8),
                "pointer to any type");
        require(module_.registers.contains(parameter.reg) &&
                    indexOf(parameter.reg) >= specialRegisterCount,
                "parameter");
      }
    }
    for (KernelId kernel : module_.launches)
      require(module_.kernels.contains(kernel), "launch");
    for (const Label &label : module_.labels)
      require(module_.code.contains(label.target), "label");
  }

  void checkExpectations() {
    for (const Expectation &expectation : module_.expectations) {
      checkLocation(expectation.location);
      checkOperand(expectation.operand);
      require(std::holds_alternative<GlobalId>(expectation.operand.base), "expectation");
      forEachValue(expectation.operand,
                   [&](const Value &value) { require(!value.reg, "expectation"); });
      for (Scalar value : expectation.values)
        checkNumber(value);
    }
    for (const ExpectedFinding &finding : module_.expectedFindings) {
      checkCode(finding.code);
      checkLocation(finding.location);
    }
    for (Code code : module_.allowed)
      checkCode(code);
  }

  void checkOperand(const Operand &operand) {
    const bool mayBeFloat = std::holds_alternative<Value>(operand);
    forEachValue(operand, [&](const Value &value) {
      require(!value.reg || module_.registers.contains(*value.reg), "register");
      checkNumber(value.constant);
      require(mayBeFloat || isInteger(value.constant.type), "index");
    });
    if (const auto *tile = std::get_if<TileRef>(&operand))
      require(module_.tiles.contains(tile->tile), "tile");
    else if (const auto *target = std::get_if<CodeIndex>(&operand))
      require(module_.code.contains(*target), "branch target");
    else if (const auto *pipe = std::get_if<Pipe>(&operand))
      require(*pipe <= Pipe::All, "pipe");
    else if (const auto *event = std::get_if<EventId>(&operand))
      require(module_.events.contains(*event), "event");
    else if (const auto *fifo = std::get_if<FifoId>(&operand))
      require(module_.fifos.contains(*fifo), "FIFO");
    else if (const auto *list = std::get_if<ValueList>(&operand))
      require(list->size() <= maxOperands, "list");
    else if (const auto *tensor = std::get_if<TensorRef>(&operand))
      checkTensor(*tensor);
  }

  void checkTensor(const TensorRef &tensor) {
    if (const auto *global = std::get_if<GlobalId>(&tensor.base))
      require(module_.globals.contains(*global), "tensor");
    else if (const auto *view = std::get_if<ViewId>(&tensor.base))
      require(module_.views.contains(*view), "view");
    else
      require(tensor.subscripts.empty(), "pointer");
    for (const Subscript &subscript : tensor.subscripts)
      require(subscript.kind <= Subscript::Kind::Rest, "subscript");
  }

  static bool fitsStyle(const Operand &value, const AttributeInfo &info) {
    switch (info.style) {
    case AttributeStyle::Switch:
      return std::holds_alternative<Absent>(value);
    case AttributeStyle::Value:
      return fitsSpec(value, {.kind = OperandKind::Int});
    case AttributeStyle::List:
      return std::holds_alternative<ValueList>(value);
    case AttributeStyle::Event:
      return std::holds_alternative<EventId>(value);
    default:
      const auto *word = std::get_if<Word>(&value);
      return word && !wordAt(info.words, indexOf(*word)).empty();
    }
  }

  void checkInstruction(const Instruction &instruction) {
    checkLocation(instruction.location);
    if (!findOpcode(instruction.opcode) && !fault_)
      fault_ = formatText("it has opcode {}, which may come from a newer ptovm",
                          indexOf(instruction.opcode));
    if (fault_)
      return;
    const Signature &signature = signatureOf(instruction.opcode);
    if (!require(instruction.form < signature.forms.size(), "operand form"))
      return;
    const OperandForm &form = instruction.operandForm();
    const size_t count = instruction.operands.size();
    const bool repeats = !form.operands.empty() && form.operands.back().repeated;
    if (!require(repeats ? count + 1 >= form.operands.size() && count <= maxOperands
                         : count == form.operands.size(),
                 "number of operands"))
      return;
    for (size_t position = 0; position < count; ++position) {
      require(fitsSpec(instruction.operands[position], form.at(position)), "operand");
      checkOperand(instruction.operands[position]);
      // Of two optional tiles, assembly can leave out only the later, and the rules rely on that.
      if (position > 0 && form.at(position - 1).optional)
        require(!std::holds_alternative<Absent>(instruction.operands[position - 1]) ||
                    !std::holds_alternative<TileRef>(instruction.operands[position]),
                "gap between operands");
    }
    require(std::ranges::is_sorted(instruction.attributes, {}, &AttributeValue::attribute),
            "order of attributes");
    for (const auto &[attribute, value] : instruction.attributes) {
      require(signature.accepts(attribute) && fitsStyle(value, infoOf(attribute)), "attribute");
      checkOperand(value);
    }
  }

  /// Sections and functions share out the code, and none can run off its end.
  void checkBodies() {
    std::vector<std::pair<CodeIndex, CodeIndex>> ranges;
    auto addBody = [&](CodeIndex begin, CodeIndex end, Opcode last) {
      require(begin < end && indexOf(end) <= module_.code.size() &&
                  module_.code[preceding(end)].opcode == last,
              "section or function");
      ranges.emplace_back(begin, end);
    };
    for (const Kernel &kernel : module_.kernels)
      for (const Section &section : kernel.sections)
        addBody(section.begin, section.end, Opcode::Halt);
    for (const Function &function : module_.functions)
      addBody(function.begin, function.end, Opcode::Ret);
    std::ranges::sort(ranges);
    CodeIndex next{};
    for (auto [begin, end] : ranges)
      require(std::exchange(next, end) == begin, "layout of code");
    require(next == module_.code.nextId(), "layout of code");
  }

  const Module &module_;
  std::optional<std::string> fault_;
};

} // namespace

std::optional<std::string> findStructuralFault(const Module &module) {
  return StructureCheck(module).run();
}

} // namespace ptovm
