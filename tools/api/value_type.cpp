#include "tools/api/value_type.h"

#include "interp/state/fault.h"

namespace ptovm {
namespace {

using ValueKind = api::ValueType::Kind;

/// The type itself, or the unsigned integer that holds the bits of one that C++ lacks.
api::ValueType carrierOf(ElementType type) {
  const auto bytes = static_cast<size_t>(bytesOf(type));
  if ((types::f32 | types::f64).contains(type))
    return {ValueKind::Float, bytes};
  const bool isSigned = (types::i8 | types::i16 | types::i32 | types::i64).contains(type);
  return {isSigned ? ValueKind::Signed : ValueKind::Unsigned, bytes};
}

std::string cppNameOf(api::ValueType type) {
  if (type.kind == ValueKind::Opaque)
    return formatText("a type of {} bytes", type.bytes);
  if (type.kind != ValueKind::Float)
    return formatText("{}int{}_t", type.kind == ValueKind::Signed ? "" : "u", type.bytes * 8);
  if (type.bytes == sizeof(float))
    return "float";
  return type.bytes == sizeof(double) ? "double" : "long double";
}

void checkCarrier(api::ValueType type, const Global &tensor, llvm::StringRef verb) {
  const api::ValueType wanted = carrierOf(tensor.type);
  if (type.kind == ValueKind::Bytes ||
      (type.bytes == wanted.bytes && (type.kind == wanted.kind || type.kind == ValueKind::Opaque)))
    return;
  const bool isBits = wanted.kind == ValueKind::Unsigned && !isUnsigned(tensor.type);
  throw Fault(Code::Input,
              formatText("{} holds {}, which cannot be {} {}", tensor.name, nameOf(tensor.type),
                         verb, cppNameOf(type)),
              formatText("use {}{}, or std::byte for raw bytes", cppNameOf(wanted),
                         isBits ? " for its bits" : ""));
}

} // namespace

void checkInputType(api::ValueType type, const Global &tensor) {
  // A class may hold several elements, as a `std::array` for each row does.
  if (type.kind != ValueKind::Opaque || type.bytes % carrierOf(tensor.type).bytes != 0)
    checkCarrier(type, tensor, "filled from");
}

void checkDeviceReadType(api::ValueType type, const api::Values &first) {
  const api::ValueType held = first.type();
  const bool isSame = type.kind == held.kind && type.bytes == held.bytes;
  if (first.size() % type.bytes != 0 ||
      (!isSame && type.kind != ValueKind::Bytes && held.kind != ValueKind::Bytes))
    throw Fault(Code::Input,
                formatText("the tensor holds {} bytes of {}, which cannot be read as {}",
                           first.size(), cppNameOf(held), cppNameOf(type)));
}

void checkReadType(api::ValueType type, const Global &tensor) {
  checkCarrier(type, tensor, "read as");
}

} // namespace ptovm
