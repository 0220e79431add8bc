#include "tools/host/launch_binding.h"

#include "assembler/link/entry.h"
#include "interp/io/tensor_file.h"
#include "interp/state/fault.h"
#include "isa/module/operands.h"

namespace ptovm {
namespace {

class LaunchBinder {
public:
  LaunchBinder(Module &module, const Allocations &allocations)
      : module_(module), allocations_(allocations), entry_(module.kernels.back()),
        firstFreeId_(module.globals.nextId()) {}

  BoundLaunch bind(llvm::ArrayRef<uint64_t> arguments) {
    if (arguments.size() != entry_.parameters.size() || firstFreeId_ > Allocations::firstId)
      throw Fault(Code::Input, formatText("{} cannot take {}; build the program again", entry_.name,
                                          countOf(arguments.size(), "argument")));
    for (const auto &[id, allocation] : allocations_.live())
      declareAllocation(id, allocation);
    for (const auto &[parameter, word] : llvm::zip(entry_.parameters, arguments))
      if (parameter.isPointer)
        setPointer(parameter, GmAddress(static_cast<int64_t>(word)));
      else
        setScalar(parameter, Scalar::fromBits(word, parameter.type));
    bindOnlyEntry(module_, prologue_);
    // Only now, since no program may declare an empty tensor.
    for (const GlobalId id : IdRange(firstFreeId_, module_.globals.nextId()))
      if (!allocations_.live().contains(id))
        module_.globals[id].shape = {0};
    return std::move(bound_);
  }

private:
  /// The ids that no allocation has get tensors too, in which every access is out of bounds.
  Global &tensorAt(GlobalId id) {
    while (module_.globals.nextId() <= id) {
      const GlobalId next = module_.globals.nextId();
      module_.globals.add(
          {.name = formatText(next < Allocations::firstId ? "host_memory.{}" : "freed_memory.{}",
                              indexOf(next)),
           .type = ElementType::U8,
           .shape = {1},
           .location = entry_.location});
    }
    return module_.globals[id];
  }

  void declareAllocation(GlobalId id, const Allocations::Allocation &allocation) {
    Global &tensor = tensorAt(id);
    tensor.name = formatText("allocation.{}", allocation.number);
    tensor.shape = {static_cast<int64_t>(allocation.size)};
    bound_.inputs.push_back(
        {.tensor = id,
         .source = RawTensor::inHostMemory(allocation.contents(), allocation.bytes).source,
         .isBlank = allocation.isBlank});
  }

  void nameAfter(const Parameter &parameter, GlobalId id) {
    if (llvm::is_contained(named_, id))
      return;
    named_.push_back(id);
    Global &tensor = module_.globals[id];
    if (!module_.findGlobal(parameter.name))
      tensor.name = parameter.name;
    if (const int64_t bits = tensor.shape[0] * 8;
        bits % bitsOf(parameter.type) == 0 && tensor.name == parameter.name) {
      tensor.type = parameter.type;
      tensor.shape = {bits / bitsOf(parameter.type)};
    }
  }

  void setPointer(const Parameter &parameter, GmAddress address) {
    if (const std::string stray = allocations_.describeStray(address); !stray.empty()) {
      bound_.strayPointers.push_back(formatText("in this launch, {} {}", parameter.name, stray));
      return setScalar(parameter, Scalar::ofInteger(address.raw()));
    }
    nameAfter(parameter, address.tensor());
    // From `addr`, the analyses know which tensor it is.
    const Value target = Value::ofRegister(parameter.reg);
    prologue_.push_back(
        {Opcode::Addr, 0, {target, TensorRef{address.tensor()}}, {}, entry_.location});
    if (address.offset() != 0)
      prologue_.push_back({Opcode::Add,
                           0,
                           {target, target, Value::ofInteger(address.offset())},
                           {},
                           entry_.location});
  }

  void setScalar(const Parameter &parameter, Scalar value) {
    const Value constant{std::nullopt, isFloat(value.type) ? Scalar::ofDouble(value.toDouble())
                                                           : Scalar::ofInteger(value.integer())};
    // `mov` lacks the 8-bit and 4-bit floats, all of whose values f32 has.
    const ElementType type =
        isFloat(value.type) && !types::scalars.contains(value.type) ? ElementType::F32 : value.type;
    prologue_.push_back({Opcode::Mov,
                         0,
                         {Value::ofRegister(parameter.reg), constant},
                         {{Attribute::Type, static_cast<Word>(type)}},
                         entry_.location});
  }

  Module &module_;
  const Allocations &allocations_;
  const Kernel entry_;
  GlobalId firstFreeId_;
  std::vector<GlobalId> named_;
  std::vector<Instruction> prologue_;
  BoundLaunch bound_;
};

} // namespace

BoundLaunch bindLaunch(Module &module, llvm::ArrayRef<uint64_t> arguments,
                       const Allocations &allocations) {
  return LaunchBinder(module, allocations).bind(arguments);
}

} // namespace ptovm
