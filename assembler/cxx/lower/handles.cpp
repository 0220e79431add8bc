#include "assembler/cxx/lower/handles.h"

#include "assembler/cxx/ir/markers.h"
#include "assembler/cxx/lower/lowering.h"
#include "isa/support/format.h"
#include "isa/verify/stages.h"

namespace ptovm::cxx {
namespace {

template <typename Enum>
Enum wordArgument(const llvm::CallInst &call, unsigned position, llvm::StringRef words) {
  const llvm::StringRef word = textArgument(call, position);
  if (const std::optional<Enum> value = findWordAs<Enum>(words, word))
    return *value;
  throw Error(formatText("this operand is '{}', but must be one of: {}", word, words));
}

TileType tileTypeOf(const llvm::CallInst &call) {
  TileType type{.space = wordArgument<Space>(call, 1, spaceWords),
                .element = wordArgument<ElementType>(call, 2, elementTypeWords),
                .shape = {constantArgument(call, 4), constantArgument(call, 5)},
                .pitch = {constantArgument(call, 6), constantArgument(call, 7)},
                .layout = wordArgument<Layout>(call, 3, layoutWords),
                .fractalBytes = constantArgument(call, 8),
                .compaction = wordArgument<Compaction>(call, 14, compactionWords)};
  if (textArgument(call, 9) != "bits") {
    type.pad = wordArgument<PadKind>(call, 9, padKindWords);
    return type;
  }
  type.pad = PadKind::Custom;
  type.customPad = static_cast<uint64_t>(constantArgument(call, 10)) &
                   llvm::maskTrailingOnes<uint64_t>(bitsOf(type.element));
  return type;
}

std::string keyOf(const TileDecl &tile) {
  const TileType &type = tile.type;
  return formatText("{} {} {} {} {} {} {} {} {} {} {} {} {} {} {}", tile.name, indexOf(type.space),
                    indexOf(type.element), type.shape.rows, type.shape.cols, type.pitch.rows,
                    type.pitch.cols, indexOf(type.layout), type.fractalBytes, indexOf(type.pad),
                    type.customPad, indexOf(type.compaction), tile.address.value_or(-1),
                    tile.valid.rows, tile.valid.cols);
}

} // namespace

ValueList listOf(Lowering &lowering, const llvm::Value *list) {
  if (markerOf(list) != Marker::List)
    throw Error("this operand must be a list");
  ValueList values;
  for (const llvm::Value *element : llvm::cast<llvm::CallInst>(list)->args())
    values.push_back(lowering.valueOf(element));
  return values;
}

void Handles::beginInstruction(bool mayRebind) {
  ++instruction_;
  mayRebind_ = mayRebind;
}

std::string Handles::nameOf(const llvm::CallInst &call, llvm::StringRef fallback) const {
  const llvm::StringRef name = lowering_.file.names().nameOf(call.getArgOperand(0));
  return (name.empty() ? fallback : name).str();
}

template <typename Id>
Id Handles::choose(std::vector<Handle<Id>> &handles, const llvm::CallInst &operand,
                   const ValueList &binding, llvm::function_ref<Id()> declare,
                   llvm::function_ref<void(Id, const ValueList *held)> bind) {
  const auto holdsIt = [&](const Handle<Id> &handle) {
    return handle.epoch == epoch_ &&
           (handle.operand == &operand || (handle.binding == binding && !mayRebind_));
  };
  auto chosen = llvm::find_if(handles, holdsIt);
  if (chosen == handles.end()) {
    chosen = llvm::find_if(handles, [&](const auto &each) { return each.lastUse != instruction_; });
    if (chosen == handles.end())
      chosen = handles.insert(handles.end(), {declare()});
    bind(chosen->id,
         chosen->epoch == epoch_ && !chosen->binding.empty() ? &chosen->binding : nullptr);
    *chosen = {chosen->id, binding, epoch_, instruction_, &operand};
  }
  chosen->lastUse = instruction_;
  if (mayRebind_)
    chosen->binding.clear();
  return chosen->id;
}

std::pair<TileDecl, ValueList> Handles::handleOf(const llvm::CallInst &call,
                                                 llvm::StringRef fallback) const {
  const TileType type = tileTypeOf(call);
  return {{.name = nameOf(call, fallback),
           .type = type,
           .valid = type.shape,
           .location = lowering_.location},
          {lowering_.valueOf(call.getArgOperand(11)), lowering_.valueOf(call.getArgOperand(12)),
           lowering_.valueOf(call.getArgOperand(13))}};
}

TileId Handles::shapedTileFor(const llvm::CallInst &call) {
  if (markerOf(call.getArgOperand(0)) != Marker::Tile)
    throw Error("only a tile can be given a shape");
  auto [handle, binding] = handleOf(*llvm::cast<llvm::CallInst>(call.getArgOperand(0)), "tensor");
  binding.push_back(lowering_.valueOf(call.getArgOperand(1)));
  binding.push_back(lowering_.valueOf(call.getArgOperand(2)));
  return choose<TileId>(
      tiles_["shaped " + keyOf(handle)], call, binding,
      [&] { return lowering_.builder.addTile(handle); },
      [&](TileId id, const ValueList *) {
        lowering_.emit(Opcode::TAssign, {TileRef{id}, binding[0], binding[3], binding[4]});
        if (binding[1] != binding[3] || binding[2] != binding[4])
          lowering_.emit(Opcode::TSetValid, {TileRef{id}, binding[1], binding[2]});
      });
}

TileId Handles::tileFor(const llvm::CallInst &call, bool isOnlyAddress) {
  if (markerOf(&call) == Marker::Shaped)
    return shapedTileFor(call);
  ModuleBuilder &builder = lowering_.builder;
  const auto [handle, binding] = handleOf(call, "tile");
  std::vector<Handle<TileId>> &handles = tiles_[keyOf(handle)];

  TileDecl fixed = handle;
  fixed.address = binding[0].constant.integer();
  fixed.valid = {binding[1].constant.integer(), binding[2].constant.integer()};
  if (!isOnlyAddress && !mayRebind_ && !binding[0].reg && !binding[1].reg && !binding[2].reg &&
      llvm::none_of(handles, [&](const auto &each) { return each.operand == &call; }) &&
      !checkTile(builder.module(), fixed)) {
    const auto [entry, isNew] = fixedTiles_.try_emplace(keyOf(fixed));
    return isNew ? entry->second = builder.addTile(fixed) : entry->second;
  }

  return choose<TileId>(
      handles, call, binding, [&] { return builder.addTile(handle); },
      [&](TileId id, const ValueList *held) {
        if (!held || (*held)[0] != binding[0])
          lowering_.emit(Opcode::TAssign, {TileRef{id}, binding[0]});
        if (!held || (*held)[1] != binding[1] || (*held)[2] != binding[2])
          lowering_.emit(Opcode::TSetValid, {TileRef{id}, binding[1], binding[2]});
      });
}

ViewId Handles::viewFor(const llvm::CallInst &call) {
  const Value address = lowering_.valueOf(call.getArgOperand(3));
  const ValueList shape = listOf(lowering_, call.getArgOperand(4));
  const ValueList strides = listOf(lowering_, call.getArgOperand(5));
  if (shape.empty() || shape.size() > maxDimensions)
    throw Error(formatText("a tensor has 1 to {} dimensions", maxDimensions));
  const ViewDecl view{nameOf(call, "tensor"), wordArgument<ElementType>(call, 1, elementTypeWords),
                      static_cast<uint8_t>(shape.size()),
                      wordArgument<Layout>(call, 2, layoutWords)};
  ValueList binding{address};
  llvm::append_range(binding, shape);
  llvm::append_range(binding, strides);
  return choose<ViewId>(
      views_[formatText("{} {} {} {}", view.name, indexOf(view.type), view.dimensions,
                        indexOf(view.layout))],
      call, binding, [&] { return lowering_.builder.addView(view); },
      [&](ViewId id, const ValueList *) {
        std::vector<AttributeValue> attributes{wordAttribute<Attribute::Type>(view.type),
                                               {Attribute::Shape, shape},
                                               {Attribute::Strides, strides}};
        if (view.layout != Layout::ND)
          attributes.push_back(wordAttribute<Attribute::ViewLayout>(view.layout));
        lowering_.emit(Opcode::View, {TensorRef{id}, TensorRef{Pointer{address}}}, attributes);
      });
}

} // namespace ptovm::cxx
