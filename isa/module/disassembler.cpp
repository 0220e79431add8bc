// Declarations, kernels and functions. printer.cpp spells instructions and operands.
#include "isa/module/disassembler.h"

#include "isa/module/operands.h"
#include "isa/module/printer.h"
#include "isa/support/format.h"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

namespace ptovm {
namespace {

std::string formatExtent(Extent extent) { return formatText("[{},{}]", extent.rows, extent.cols); }

class Disassembler {
public:
  Disassembler(const Module &module, Locations locations)
      : module_(module), printer_(module), keepsLocations_(locations == Locations::Keep) {
    for (const Kernel &kernel : module.kernels) {
      printsExit_ |= kernel.exit != ExitPolicy::Flush;
      printsSync_ |= kernel.sync != SyncMode::Manual;
    }
    for (const Label &label : module.labels)
      labels_.emplace(label.target, spellName(label.name));
    for (const Instruction &instruction : module.code)
      for (const Operand &operand : instruction.operands)
        if (const auto *target = std::get_if<CodeIndex>(&operand))
          addMadeUpLabel(*target, instruction.opcode);
  }

  std::string run() && {
    printMachine();
    printDeclarations();
    for (const Kernel &kernel : module_.kernels)
      printKernel(kernel);
    for (const Function &function : module_.functions) {
      startParagraph();
      print(".func " + spellName(function.name));
      printCode(function.begin, function.end);
      print(".endfunc");
    }
    printLaunches();
    printChecks();
    if (keepsLocations_)
      printTables();
    return std::move(text_);
  }

private:
  void addMadeUpLabel(CodeIndex target, Opcode user) {
    const std::string name = printer_.target(target, user);
    const auto [first, last] = labels_.equal_range(target);
    if (name.starts_with(".L") &&
        std::none_of(first, last, [&](const auto &label) { return label.second == name; }))
      labels_.emplace(target, name);
  }

  void print(const std::string &line, std::optional<LocationId> location = {}) {
    constexpr size_t referenceColumn = 60;
    text_ += line;
    if (location && keepsLocations_)
      text_.append(referenceColumn - std::min(referenceColumn, line.size()), ' ')
          .append(formatText(" #{}", indexOf(*location)));
    text_ += '\n';
  }

  void startParagraph() {
    if (!text_.ends_with("\n\n"))
      text_ += '\n';
  }

  void printMachine() {
    print(formatText(".arch {}", module_.profile().name));
    if (module_.card)
      print(formatText(".card {}", nameOf(*module_.card)));
    if (module_.ranks != 1)
      print(formatText(".ranks {}", module_.ranks));
    if (module_.blocks != 1 || module_.statesBlocks)
      print(formatText(".blocks {}", module_.blocks));
    if (module_.looseShapes)
      print(".shapes loose");
    if (module_.unboundedScratch)
      print(".scratch unbounded");
    for (const Constant &constant : module_.constants)
      print(formatText(".equ {} = {}", spellName(constant.name), printer_.number(constant.value)));
  }

  std::string formatInitializer(const Initializer &initializer) const {
    std::vector<std::string> arguments;
    arguments.reserve(initializer.arguments.size());
    for (const Expression &argument : initializer.arguments)
      arguments.push_back(printer_.expression(argument));
    constexpr llvm::StringLiteral before[] = {"",         " = ",        " = {",
                                              " = iota(", " = random(", " = undef"};
    constexpr llvm::StringLiteral after[] = {"", "", "}", ")", ")", ""};
    const size_t kind = indexOf(initializer.kind);
    return before[kind].str().append(llvm::join(arguments, ", ")).append(after[kind]);
  }

  std::string formatPad(const TileType &type) const {
    if (type.pad != PadKind::Custom)
      return formatText("pad={}", wordAt(padKindWords, indexOf(type.pad)));
    const Scalar value = *type.padValue();
    // Bytecode may hold bits beyond the type's, which mean nothing and which assembly refuses.
    const bool fits = fitsWidth(static_cast<int64_t>(type.customPad), bitsOf(type.element));
    const uint64_t bits = fits ? type.customPad : value.bits;
    if (value.bits != bits || value.bits == 0 || std::isnan(value.toDouble()))
      return "pad_bits=0x" + llvm::utohexstr(bits);
    return "pad=" + printer_.number(isInteger(value.type) ? Scalar::ofInteger(value.integer())
                                                          : Scalar::ofDouble(value.toDouble()));
  }

  void printTile(const TileDecl &tile) {
    const TileType &type = tile.type;
    const TileType usual = usualTileType(module_.profile(), type.space, type.element, type.shape);
    std::string line =
        formatText(".tile %{}, {}, {}{}, at={}", spellName(tile.name), nameOf(type.space),
                   nameOf(type.element), formatExtent(type.shape),
                   tile.address ? std::to_string(*tile.address) : "none");
    if (tile.count != 1)
      line += formatText(", count={}", tile.count);
    if (tile.valid != type.shape)
      line += ", valid=" + formatExtent(tile.valid);
    if (type.pitch != type.shape)
      line += ", within=" + formatExtent(type.pitch);
    if (type.layout != usual.layout)
      line += formatText(", layout={}", nameOf(type.layout));
    if (type.fractalBytes != usual.fractalBytes)
      line += formatText(", fractal={}", type.fractalBytes);
    if (type.compaction != Compaction::Null)
      line += formatText(", compact={}", wordAt(compactionWords, indexOf(type.compaction)));
    if (type.pad != PadKind::Null)
      line += ", " + formatPad(type);
    print(line, tile.location);
  }

  /// The bytes have no type, so they are shown as the words that they most likely are.
  ElementType likelyTypeOf(const PrivateDecl &object) const {
    const int64_t size = std::ssize(object.contents);
    const auto divides = [&](int64_t unit) { return object.bytes % unit == 0 && size % unit == 0; };
    for (int64_t index = 0; divides(8) && index < size / 8; ++index)
      if (module_.privateAt(loadElement(object.contents.data(), index, ElementType::I64).integer()))
        return ElementType::I64;
    return divides(4) && size > 0 ? ElementType::I32 : ElementType::U8;
  }

  void printPrivate(const PrivateDecl &object) {
    const ElementType type = likelyTypeOf(object);
    std::vector<std::string> values(object.contents.size() / static_cast<size_t>(bytesOf(type)));
    for (int64_t index = 0; std::string & value : values)
      value = printer_.numberOrAddress(
          Scalar::ofInteger(loadElement(object.contents.data(), index++, type).integer()));
    print(formatText(".private {}, {}[{}]{}{}", spellName(object.name), nameOf(type),
                     object.bytes / bytesOf(type),
                     values.empty() ? "" : " = {" + llvm::join(values, ", ") + "}",
                     object.isConstant ? ", constant=on" : ""),
          object.location);
  }

  void printVariable(const Variable &variable) {
    const auto *object = std::get_if<PrivateId>(&variable.home);
    print(formatText(".var {}, {}{}, {}, {}, {}", spellText(variable.name), nameOf(variable.type),
                     variable.isPointer ? "*" : "",
                     object ? "[" + spellName(module_.privates[*object].name) + "]"
                            : printer_.operand(std::get<Value>(variable.home)),
                     indexOf(variable.begin), indexOf(variable.end)));
  }

  void printDeclarations() {
    startParagraph();
    for (const Global &global : module_.globals) {
      print(formatText(".global {}, {}{}{}", spellName(global.name), global.typeText(),
                       formatInitializer(global.initializer), global.growable ? ", grow=on" : ""),
            global.location);
    }
    for (const ViewDecl &view : module_.views)
      print(formatText(".view %{}, {}, dims={}{}{}", spellName(view.name), nameOf(view.type),
                       view.dimensions, view.layout == Layout::ND ? "" : ", layout=",
                       view.layout == Layout::ND ? "" : nameOf(view.layout)));
    for (const TileDecl &tile : module_.tiles)
      printTile(tile);
    for (const EventDecl &event : module_.events)
      print(formatText(".event %{}, {}, {}, id={}", spellName(event.name), nameOf(event.from),
                       nameOf(event.to), event.id),
            event.location);
    for (const FifoDecl &fifo : module_.fifos)
      print(formatText(".fifo %{}, {}, slot_size={}, slots={}, local_slots={}, flag={}",
                       spellName(fifo.name), wordAt(fifoDirectionWords, indexOf(fifo.direction)),
                       fifo.slotBytes, fifo.slots, fifo.localSlots, fifo.flag),
            fifo.location);
    for (const PrivateDecl &object : module_.privates)
      printPrivate(object);
  }

  void printKernel(const Kernel &kernel) {
    startParagraph();
    print((kernel.isEntry ? ".entry " : ".kernel ") + spellName(kernel.name) +
              (kernel.isPaired ? ", paired=on" : ""),
          kernel.location);
    for (const Parameter &parameter : kernel.parameters) {
      const std::string &reg = module_.registers[parameter.reg];
      print(formatText(
          ".arg %{}, {}{}{}{}", spellName(reg),
          parameter.takesAnyType ? "void" : nameOf(parameter.type), parameter.isPointer ? "*" : "",
          parameter.name == reg ? "" : ", name=" + spellText(parameter.name),
          parameter.role == ParameterRole::Plain
              ? ""
              : formatText(", role={}", wordAt(parameterRoleWords, indexOf(parameter.role)))));
    }
    if (printsExit_)
      print(formatText(".exit {}", wordAt(exitPolicyWords, indexOf(kernel.exit))));
    if (printsSync_)
      print(formatText(".sync {}", wordAt(syncModeWords, indexOf(kernel.sync))));
    if (kernel.subs != 2)
      print(formatText(".subs {}", kernel.subs));
    for (const Section &section : kernel.sections) {
      print(formatSection(section));
      printCode(section.begin, section.end);
    }
  }

  void printCode(CodeIndex begin, CodeIndex end) {
    auto label = labels_.lower_bound(begin);
    for (CodeIndex index : IdRange(begin, end)) {
      for (; label != labels_.end() && label->first == index; ++label)
        print(label->second + ":");
      print("    " + printer_.instruction(module_.code[index]), module_.code[index].location);
    }
  }

  void printLaunches() {
    std::vector<KernelId> usual;
    for (KernelId id : IdRange(module_.kernels.nextId()))
      if (!module_.kernels[id].isEntry)
        usual.push_back(id);
    if (usual == module_.launches)
      return;
    startParagraph();
    for (KernelId id : module_.launches)
      print(".launch " + spellName(module_.kernels[id].name));
  }

  void printChecks() {
    if (module_.expectations.size() + module_.expectedFindings.size() + module_.allowed.size() > 0)
      startParagraph();
    for (const Expectation &expectation : module_.expectations) {
      std::string values;
      for (Scalar value : expectation.values)
        values.append(values.empty() ? "" : ", ").append(printer_.number(value));
      auto option = [&](llvm::StringRef key, double value) {
        const Scalar number = Scalar::ofDouble(value);
        return number.bits == 0 ? "" : formatText(", {}={}", key, printer_.number(number));
      };
      print(formatText(".expect {} == {}{}{}", printer_.operand(expectation.operand),
                       expectation.values.size() == 1 ? values : "{" + values + "}",
                       option("rtol", expectation.rtol), option("atol", expectation.atol)),
            expectation.location);
    }
    for (const ExpectedFinding &finding : module_.expectedFindings)
      print(formatText(".expect finding {}", infoOf(finding.code).name), finding.location);
    for (Code code : module_.allowed)
      print(formatText(".allow {}", infoOf(code).name));
  }

  void printTables() {
    startParagraph();
    print("; The order of the registers, and the source line that each #N stands for.");
    constexpr size_t lineWidth = 90;
    std::string line;
    for (size_t index = specialRegisterCount; index < module_.registers.size(); ++index) {
      line.append(line.empty() ? ".reg %" : ", %")
          .append(spellName(module_.registers[static_cast<RegisterId>(index)]));
      if (line.size() > lineWidth || index + 1 == module_.registers.size())
        print(std::exchange(line, {}));
    }
    for (const Variable &variable : module_.variables)
      printVariable(variable);
    const SourceMap &sources = module_.sources;
    for (FileId id : IdRange(sources.files.nextId())) {
      const SourceFile &file = sources.files[id];
      print(formatText(
          ".file {}, {}{}", indexOf(id), spellText(sources.portablePathOf(file)),
          file.language == Language::Assembly
              ? ""
              : formatText(", language={}", wordAt(languageWords, indexOf(file.language)))));
    }
    for (LocationId id : IdRange(sources.locations.nextId())) {
      const SourceLocation &place = sources.locations[id];
      print(formatText(".loc {}, {}, {}, {}, {}, {}{}{}{}", indexOf(id), indexOf(place.file),
                       place.line, place.column, place.length, spellText(place.lineText),
                       place.parent ? formatText(", parent={}", indexOf(*place.parent)) : "",
                       place.macro.empty() ? "" : ", macro=" + spellText(place.macro),
                       place.origin.empty() ? "" : ", origin=" + spellText(place.origin)));
    }
  }

  const Module &module_;
  Printer printer_;
  bool keepsLocations_;
  // A kernel that says nothing takes the file's first setting, so all say theirs or none does.
  bool printsExit_ = false;
  bool printsSync_ = false;
  std::multimap<CodeIndex, std::string> labels_;
  std::string text_;
};

} // namespace

std::string disassemble(const Module &module, Locations locations) {
  return Disassembler(module, locations).run();
}

std::string formatSection(const Section &section) {
  return formatText(".core {}{}{}{}", nameOf(section.kind),
                    section.block ? formatText(", block={}", *section.block) : "",
                    section.sub ? formatText(", sub={}", *section.sub) : "",
                    section.rank ? formatText(", rank={}", indexOf(*section.rank)) : "");
}

std::string formatOperand(const Module &module, const Operand &operand) {
  return Printer(module).operand(operand);
}

} // namespace ptovm
