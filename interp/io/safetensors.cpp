#include "interp/io/safetensors.h"

#include "interp/io/files.h"
#include "interp/state/fault.h"
#include "isa/support/json.h"
#include "isa/support/text.h"

#include <llvm/Support/Endian.h>
#include <llvm/Support/EndianStream.h>

namespace ptovm {
namespace {

constexpr size_t lengthBytes = sizeof(uint64_t);
/// Room for tens of thousands of arrays.
constexpr uint64_t longestSafetensorsHeader = uint64_t{8} << 20;
constexpr size_t mostSafetensorsDimensions = 64;
constexpr const char *metadataKey = "__metadata__";

/// Each dtype, with the header of an array of it that has no shape yet.
const std::map<std::string, NpyHeader> &safetensorsTypes() {
  static const std::map<std::string, NpyHeader> table = [] {
    using enum ElementType;
    std::map<std::string, NpyHeader> headers{{"BOOL", {'b', 1}}, {"C64", {'c', 8}}};
    for (const ElementType type : {I8, U8, I16, U16, I32, U32, I64, U64, F16, BF16, F32, F64})
      headers[nameOf(type).upper()] = NpyHeader::naming(type, {});
    for (const ElementType type : {E4M3, E5M2, E8M0})
      headers["F8_" + nameOf(type).upper()] = NpyHeader::naming(type, {});
    return headers;
  }();
  return table;
}

/// Empty unless it is a list of counts.
std::optional<std::vector<int64_t>> countsOf(const nlohmann::json &entry, const char *key) {
  const auto list = entry.find(key);
  if (list == entry.end() || !list->is_array() || list->size() > mostSafetensorsDimensions)
    return std::nullopt;
  std::vector<int64_t> counts;
  for (const nlohmann::json &count : *list) {
    if (!count.is_number_unsigned() || count.get<uint64_t>() > INT64_MAX)
      return std::nullopt;
    counts.push_back(count.get<int64_t>());
  }
  return counts;
}

struct SafetensorsEntry {
  std::string type;
  std::vector<int64_t> shape;
  size_t offset = 0; ///< In the file.
  uint64_t bytes = 0;
};

TensorFile openSafetensorsEntry(const SharedContents &contents, const std::string &name,
                                const SafetensorsEntry &entry) {
  NpyHeader header;
  if (const auto known = safetensorsTypes().find(entry.type); known != safetensorsTypes().end()) {
    header = known->second;
    header.shape = entry.shape;
  } else if (entry.type == "F4" && !entry.shape.empty() && entry.shape.back() % 2 == 0) {
    header = NpyHeader::naming(ElementType::E2M1, entry.shape);
  } else {
    refuseLoad(name, formatText("its dtype '{}' is none that a tensor can have",
                                validText(entry.type.substr(0, 16))));
  }
  header.dataOffset = entry.offset;
  header.requireByteCount(entry.bytes, name);
  return {formatText("'{}'", name), std::move(header), [contents] { return contents; }};
}

/// What has no dtype goes as its bytes, as in a .npy file.
Json describeSafetensorsEntry(const NpyHeader &header) {
  for (const auto &[name, type] : safetensorsTypes())
    if (std::tie(type.kind, type.itemBytes, type.namedType) ==
        std::tie(header.kind, header.itemBytes, header.namedType))
      return {{"dtype", name}, {"shape", header.shape}};
  return {{"dtype", "U8"},
          {"shape", header.itemBytes == 1 ? header.shape : std::vector{header.byteCount()}}};
}

} // namespace

ArchiveMembers readSafetensors(const SharedContents &contents) {
  const llvm::StringRef path = contents->getBufferIdentifier();
  const llvm::StringRef file = contents->getBuffer();
  if (file.size() <= lengthBytes || file[lengthBytes] != '{')
    refuseLoad(path, "it is not a .safetensors file",
               file.starts_with("version https://git-lfs")
                   ? "it is a pointer of Git LFS: fetch the file with git lfs pull"
                   : "");
  const uint64_t headerBytes = llvm::support::endian::read64le(file.data());
  if (headerBytes > longestSafetensorsHeader)
    refuseLoad(path, formatText("its header has {} bytes, and the limit is {}", headerBytes,
                                longestSafetensorsHeader));
  if (headerBytes > file.size() - lengthBytes)
    refuseLoad(path, "it is truncated: it ends inside its header");
  const llvm::StringRef text = file.substr(lengthBytes, headerBytes);
  // `Json` would search its members one by one.
  const auto header = nlohmann::json::parse(text.begin(), text.end(), nullptr, false);
  if (!header.is_object())
    refuseLoad(path, "its header is not JSON");

  const size_t dataStart = lengthBytes + headerBytes;
  ArchiveMembers members;
  for (const auto &[key, entry] : header.items()) {
    if (key == metadataKey)
      continue;
    const std::string name = formatText("{}:{}", path, key);
    const auto type = entry.find("dtype");
    const auto shape = countsOf(entry, "shape");
    const auto offsets = countsOf(entry, "data_offsets");
    if (type == entry.end() || !type->is_string() || !shape || !offsets || offsets->size() != 2 ||
        offsets->front() > offsets->back())
      refuseLoad(name, "its entry lacks a dtype, a shape or two offsets in order");
    if (std::cmp_greater(offsets->back(), file.size() - dataStart))
      refuseLoad(path, formatText("it is truncated: '{}' ends at byte {} of its data, which "
                                  "has {}",
                                  key, offsets->back(), file.size() - dataStart));
    members[key] = std::bind_front(
        openSafetensorsEntry, contents, name,
        SafetensorsEntry{type->get<std::string>(), *shape,
                         dataStart + static_cast<size_t>(offsets->front()),
                         static_cast<uint64_t>(offsets->back() - offsets->front())});
  }
  return members;
}

void writeSafetensors(llvm::raw_ostream &out, const SavedArrays &arrays) {
  // The widest first, so that each array is aligned.
  std::multimap<int64_t, const SavedArrays::value_type *, std::greater<>> ordered;
  for (const SavedArrays::value_type &entry : arrays)
    ordered.emplace(entry.second.header.fields.empty() ? entry.second.header.itemBytes : 1, &entry);
  Json header = Json::object();
  int64_t offset = 0;
  for (const auto *entry : llvm::make_second_range(ordered)) {
    if (entry->first == metadataKey)
      throw Fault(Code::Input,
                  formatText("no array of a .safetensors file is named {}", metadataKey));
    Json &described = header[entry->first] = describeSafetensorsEntry(entry->second.header);
    described["data_offsets"] = {offset, offset + entry->second.header.byteCount()};
    offset += entry->second.header.byteCount();
  }
  std::string text = jsonText(header);
  text.resize(llvm::alignTo(text.size(), lengthBytes), ' ');
  llvm::support::endian::write<uint64_t>(out, text.size(), llvm::endianness::little);
  out << text;
  for (const auto *entry : llvm::make_second_range(ordered))
    entry->second.write(out, TensorFormat::Raw);
}

} // namespace ptovm
