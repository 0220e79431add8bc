#include "interp/io/saved_array.h"

namespace ptovm {

const std::vector<int64_t> &shownShapeOf(const Global &tensor) {
  const bool hasUserShape =
      !tensor.userShape.empty() && productOfExtents(tensor.userShape) == tensor.elementCount();
  return hasUserShape ? tensor.userShape : tensor.shape;
}

SavedArray SavedArray::ofTensor(const Module &module, const GlobalMemory &memory, Buffer buffer) {
  const Global tensor = tensorAsGrown(module, memory, buffer);
  return {NpyHeader::naming(tensor.type, shownShapeOf(tensor)), memory.contentsOf(buffer)};
}

void SavedArray::forEachPart(llvm::function_ref<void(llvm::StringRef)> take) const {
  const int64_t size = header.byteCount();
  std::vector<std::byte> part;
  for (int64_t offset = 0; offset < size; offset += pageBytes) {
    part.resize(static_cast<size_t>(std::min(pageBytes, size - offset)));
    source->produce(offset, part);
    take({reinterpret_cast<const char *>(part.data()), part.size()});
  }
}

void SavedArray::write(llvm::raw_ostream &out, TensorFormat format) const {
  if (format == TensorFormat::Npy)
    out << header.encode();
  forEachPart([&](llvm::StringRef part) { out << part; });
}

} // namespace ptovm
