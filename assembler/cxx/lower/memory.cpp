// Addresses, loads and stores, and copies of whole objects.
#include "assembler/cxx/ir/gm_pointers.h"
#include "assembler/cxx/ir/markers.h"
#include "assembler/cxx/lower/lowering.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>

namespace ptovm::cxx {
namespace {

/// A copy of up to this many words is written out, and a longer one is a loop.
constexpr int64_t mostUnrolledWords = 8;

/// Where an access goes.
struct Place {
  Value address;
  bool isInGm = false; ///< Known before the run. Otherwise the address tells.
  bool isPrivate = false;

  Place plus(int64_t bytes) const {
    Place moved = *this;
    moved.address.constant.bits += static_cast<uint64_t>(bytes);
    return moved;
  }
};

Place placeOf(Lowering &lowering, const llvm::Value *pointer) {
  llvm::SmallVector<const llvm::Value *> objects;
  llvm::getUnderlyingObjects(pointer, objects);
  return {lowering.addressOf(pointer), isMeantForGm(pointer),
          llvm::all_of(objects, llvm::IsaPred<llvm::AllocaInst, llvm::GlobalVariable>)};
}

void emitLoad(Lowering &lowering, Value result, const Place &place, ElementType type) {
  lowering.emit(place.isInGm ? Opcode::Ldgm : Opcode::Ld,
                {result, TensorRef{Pointer{place.address}}},
                {wordAttribute<Attribute::Type>(type)});
}

void emitStore(Lowering &lowering, const Place &place, Value value, ElementType type) {
  lowering.emit(place.isInGm ? Opcode::Stgm : Opcode::St,
                {TensorRef{Pointer{place.address}}, value}, {wordAttribute<Attribute::Type>(type)});
}

int64_t storedBytes(const llvm::Type *type) { return (widthOf(type) + 7) / 8; }

/// The integer type in whose pieces a number is moved; empty if it is moved whole. A compiler
/// splits what may be misaligned, such as a member of a packed struct, and the odd widths of
/// bit-fields.
std::optional<ElementType> pieceOf(const llvm::Type *type, const Place &place, llvm::Align align) {
  if (!elementTypeOf(type))
    return ElementType::U8;
  if (place.isPrivate || 8 * align.value() >= widthOf(type))
    return std::nullopt;
  return integerType(8 * static_cast<unsigned>(align.value()), false);
}

void loadPart(Lowering &lowering, Value result, const Place &place, const llvm::Type *type,
              llvm::Align align) {
  const std::optional<ElementType> piece = pieceOf(type, place, align);
  if (!piece)
    return emitLoad(lowering, result, place, *elementTypeOf(type));
  const Value bits = lowering.newRegister();
  emitLoad(lowering, bits, place, *piece);
  for (int64_t at = bytesOf(*piece); at < storedBytes(type); at += bytesOf(*piece)) {
    const Value more = lowering.newRegister();
    emitLoad(lowering, more, place.plus(at), *piece);
    lowering.emitInto(bits, Opcode::Or,
                      {bits, lowering.compute(Opcode::Shl, {more, Value::ofInteger(8 * at)})});
  }
  lowering.decodeInto(result, bits, type);
}

void storePart(Lowering &lowering, const Place &place, Value value, const llvm::Type *type,
               llvm::Align align) {
  const std::optional<ElementType> piece = pieceOf(type, place, align);
  if (!piece)
    return emitStore(lowering, place, value, *elementTypeOf(type));
  const Value bits = lowering.encodingOf(value, type);
  for (int64_t at = 0; at < storedBytes(type); at += bytesOf(*piece))
    emitStore(lowering, place.plus(at),
              lowering.compute(Opcode::Shr, {bits, Value::ofInteger(8 * at)}), *piece);
}

bool isOnlyAccessed(const llvm::Value &pointer) {
  return llvm::all_of(pointer.uses(), [](const llvm::Use &use) {
    const llvm::User *user = use.getUser();
    if (const auto *step = llvm::dyn_cast<llvm::GetElementPtrInst>(user))
      return step->hasAllConstantIndices();
    return llvm::isa<llvm::LoadInst>(user) || markerOf(user) == Marker::Pointer ||
           (llvm::isa<llvm::StoreInst>(user) &&
            use.getOperandNo() == llvm::StoreInst::getPointerOperandIndex());
  });
}

/// `memcpy`, `memmove` or `memset`, in the widest words that its alignment and length allow.
class BulkAccess {
public:
  BulkAccess(Lowering &lowering, const llvm::MemIntrinsic &call)
      : lowering_(lowering), length_(lowering.asUnsigned(lowering.valueOf(call.getLength()),
                                                         widthOf(call.getLength()->getType()))),
        to_(placeOf(lowering, call.getRawDest())), mayOverlap_(llvm::isa<llvm::MemMoveInst>(call)) {
    uint64_t sizes = 8 | call.getDestAlign().valueOrOne().value();
    sizes |= length_.reg ? 1 : length_.constant.bits;
    if (const auto *copy = llvm::dyn_cast<llvm::MemTransferInst>(&call)) {
      from_ = placeOf(lowering, copy->getRawSource());
      sizes |= copy->getSourceAlign().valueOrOne().value();
    } else {
      const Value byte = lowering.asUnsigned(lowering.valueOf(call.getArgOperand(1)), 8);
      filler_ = lowering.compute(Opcode::Mul, {byte, Value::ofInteger(0x0101010101010101)});
    }
    wordBytes_ = int64_t{1} << std::countr_zero(sizes);
  }

  void emit() {
    const int64_t bytes = length_.constant.integer();
    if (!length_.reg && !mayOverlap_ && bytes >= 0 && bytes <= mostUnrolledWords * wordBytes_) {
      for (int64_t at = 0; at < bytes; at += wordBytes_)
        moveWord([&](const Place &place) { return place.plus(at); });
      return;
    }
    const auto moveNextWord = [&](Value done, const Operand &) {
      const Value at = mayOverlap_ ? safeOffset(done) : done;
      moveWord([&](const Place &place) { return Place{sum(place.address, at), place.isInGm}; });
    };
    lowering_.emitLoop(length_, moveNextWord, wordBytes_);
  }

private:
  Value sum(Value address, Value offset) {
    const Value base = address.reg ? Value::ofRegister(*address.reg) : Value::ofInteger(0);
    return {lowering_.compute(Opcode::Add, {base, offset}).reg, address.constant};
  }

  /// From the end, if the target lies above the source.
  Value safeOffset(Value done) {
    const auto whole = [&](Value address) {
      return address.reg ? lowering_.compute(Opcode::Add, {Value::ofRegister(*address.reg),
                                                           {std::nullopt, address.constant}})
                         : address;
    };
    const Value left = lowering_.compute(Opcode::Sub, {length_, done});
    return lowering_.compute(
        Opcode::Sel, {lowering_.compare(Comparison::Gt, whole(to_.address), whole(from_->address)),
                      lowering_.compute(Opcode::Sub, {left, Value::ofInteger(wordBytes_)}), done});
  }

  void moveWord(llvm::function_ref<Place(const Place &)> advanced) {
    const ElementType type = *integerType(static_cast<unsigned>(wordBytes_) * 8);
    const Value word = from_ ? lowering_.newRegister("word") : filler_;
    if (from_)
      emitLoad(lowering_, word, advanced(*from_), type);
    emitStore(lowering_, advanced(to_), word, type);
  }

  Lowering &lowering_;
  Value length_;
  Place to_;
  bool mayOverlap_;
  std::optional<Place> from_;
  Value filler_;
  int64_t wordBytes_ = 1;
};

} // namespace

Value loadByte(Lowering &lowering, Value address, Value offset) {
  const Value byte = lowering.newRegister("byte");
  emitLoad(lowering, byte, {lowering.compute(Opcode::Add, {address, offset})}, ElementType::U8);
  return byte;
}

void lowerAddress(Lowering &lowering, const llvm::GetElementPtrInst &instruction) {
  if (instruction.getType()->isVectorTy())
    throw Error("a kernel has no vectors of pointers");
  const bool isFixed = instruction.hasAllConstantIndices();
  if (isFixed && isOnlyAccessed(instruction))
    return;
  ValueList terms;
  llvm::APInt offset(64, 0);
  if (isFixed) {
    const Value address = lowering.addressOf(&instruction);
    if (address.reg)
      terms.push_back(Value::ofRegister(*address.reg));
    offset = address.constant.bits;
  } else {
    terms.push_back(lowering.valueOf(instruction.getPointerOperand()));
    llvm::MapVector<llvm::Value *, llvm::APInt> indices;
    instruction.collectOffset(lowering.layout, 64, indices, offset);
    for (const auto &[index, scale] : indices) {
      const Value count = lowering.valueOf(index);
      const Value step = Value::ofInteger(scale.getSExtValue());
      terms.push_back(scale.isOne() ? count : lowering.compute(Opcode::Mul, {count, step}));
    }
  }
  if (!offset.isZero() || terms.empty())
    terms.push_back(Value::ofInteger(offset.getSExtValue()));
  while (terms.size() > 2) {
    terms[0] = lowering.compute(Opcode::Add, {terms[0], terms[1]});
    terms.erase(terms.begin() + 1);
  }
  lowering.emitInto(lowering.valueOf(&instruction), terms.size() == 1 ? Opcode::Mov : Opcode::Add,
                    terms);
}

void lowerAccess(Lowering &lowering, const llvm::Instruction &instruction) {
  const Place place = placeOf(lowering, llvm::getLoadStorePointerOperand(&instruction));
  const auto *store = llvm::dyn_cast<llvm::StoreInst>(&instruction);
  const llvm::Value *data = store ? store->getValueOperand() : &instruction;
  const ValueList values = lowering.valuesOf(data);
  for (const auto &[index, part] : llvm::enumerate(lowering.partsOf(data->getType()))) {
    const llvm::Align align = llvm::commonAlignment(
        store ? store->getAlign() : llvm::cast<llvm::LoadInst>(instruction).getAlign(),
        static_cast<uint64_t>(part.offset));
    if (store)
      storePart(lowering, place.plus(part.offset), values[index], part.type, align);
    else
      loadPart(lowering, values[index], place.plus(part.offset), part.type, align);
  }
}

void lowerBulkAccess(Lowering &lowering, const llvm::CallInst &call) {
  BulkAccess(lowering, llvm::cast<llvm::MemIntrinsic>(call)).emit();
}

} // namespace ptovm::cxx
