#include "isa/module/codec.h"

#include "isa/module/version1.h"
#include "isa/support/format.h"
#include "isa/support/text.h"

#include <llvm/Support/Endian.h>
#include <llvm/Support/LEB128.h>
#include <llvm/Support/xxhash.h>

#include <limits>
#include <tuple>

namespace ptovm {
namespace {

/// The byte beyond ASCII and the line end give away a file that was copied as text.
constexpr llvm::StringLiteral bytecodeMagic = "\x89PTOB\r\n\x1A";
constexpr size_t versionOffset = 8;
constexpr size_t lengthOffset = 12;
constexpr size_t checksumOffset = 20;
constexpr size_t headerBytes = 28;

// The stored fields of each record, in order. Any change here needs a new `bytecodeVersion`.
#define STORED(Record, ...)                                                                        \
  template <typename R>                                                                            \
    requires std::is_same_v<std::remove_const_t<R>, Record>                                        \
  auto storedFields([[maybe_unused]] R &r) {                                                       \
    return std::tie(__VA_ARGS__);                                                                  \
  }
STORED(Absent)
STORED(Scalar, r.type, r.bits)
STORED(Extent, r.rows, r.cols)
STORED(Value, r.reg, r.constant)
STORED(TileRef, r.tile, r.slot, r.cell)
STORED(Subscript, r.kind, r.start, r.bound)
STORED(Pointer, r.address)
STORED(TensorRef, r.base, r.subscripts, r.rank)
STORED(AttributeValue, r.attribute, r.value)
STORED(Instruction, r.opcode, r.form, r.operands, r.attributes, r.location)
STORED(Expression::Term, r.op, r.constant)
STORED(Expression, r.postfix)
STORED(Initializer, r.kind, r.arguments)
STORED(Constant, r.name, r.value)
STORED(Global, r.name, r.type, r.shape, r.initializer, r.growable, r.location)
STORED(TileType, r.space, r.element, r.shape, r.pitch, r.layout, r.fractalBytes, r.pad, r.customPad)
STORED(TileDecl, r.name, r.type, r.count, r.address, r.valid, r.location)
STORED(ViewDecl, r.name, r.type, r.dimensions, r.layout)
STORED(EventDecl, r.name, r.from, r.to, r.id, r.location)
STORED(FifoDecl, r.name, r.direction, r.slotBytes, r.slots, r.localSlots, r.flag, r.location)
STORED(PrivateDecl, r.name, r.bytes, r.contents, r.isConstant, r.location)
STORED(Variable, r.name, r.type, r.isPointer, r.home, r.begin, r.end)
STORED(Section, r.kind, r.block, r.sub, r.rank, r.begin, r.end)
STORED(Function, r.name, r.begin, r.end)
STORED(Label, r.name, r.target)
STORED(Parameter, r.name, r.reg, r.type, r.isPointer)
STORED(Kernel, r.name, r.sections, r.exit, r.sync, r.isEntry, r.parameters, r.location)
STORED(Expectation, r.operand, r.values, r.rtol, r.atol, r.location)
STORED(ExpectedFinding, r.code, r.location)
STORED(SourceFile, r.path)
STORED(SourceLocation, r.file, r.line, r.column, r.length, r.lineText, r.parent, r.macro, r.origin)
STORED(SourceMap, r.files, r.locations)
STORED(Module, r.arch, r.ranks, r.blocks, r.unboundedScratch, r.looseShapes, r.registers,
       r.constants, r.globals, r.views, r.tiles, r.events, r.fifos, r.code, r.kernels, r.functions,
       r.labels, r.launches, r.expectations, r.expectedFindings, r.allowed, r.sources)
#undef STORED

// The fields that follow those from version 2 on.
template <typename R>
auto fieldsSinceVersion2([[maybe_unused]] R &r) {
  using Record = std::remove_const_t<R>;
  if constexpr (std::is_same_v<Record, Parameter>)
    return std::tie(r.role);
  else if constexpr (std::is_same_v<Record, Kernel>)
    return std::tie(r.isPaired);
  else if constexpr (std::is_same_v<Record, SourceFile>)
    return std::tie(r.language);
  else if constexpr (std::is_same_v<Record, Module>)
    return std::tie(r.statesBlocks);
  else
    return std::tie();
}

template <typename R>
auto fieldsSinceVersion3([[maybe_unused]] R &r) {
  using Record = std::remove_const_t<R>;
  if constexpr (std::is_same_v<Record, Parameter>)
    return std::tie(r.takesAnyType);
  else if constexpr (std::is_same_v<Record, Module>)
    return std::tie(r.privates, r.variables);
  else
    return std::tie();
}

template <typename R>
auto fieldsSinceVersion4([[maybe_unused]] R &r) {
  using Record = std::remove_const_t<R>;
  if constexpr (std::is_same_v<Record, Module>)
    return std::tie(r.card);
  else if constexpr (std::is_same_v<Record, TileType>)
    return std::tie(r.compaction);
  else
    return std::tie();
}

template <typename R>
auto fieldsSinceVersion5([[maybe_unused]] R &r) {
  if constexpr (std::is_same_v<std::remove_const_t<R>, Kernel>)
    return std::tie(r.subs);
  else
    return std::tie();
}

template <typename T>
concept StoredRecord = requires(T &record) { storedFields(record); };
template <typename T>
concept StoredNumber = std::is_integral_v<T> || std::is_enum_v<T>;

class PayloadWriter {
public:
  explicit PayloadWriter(const SourceMap &sources) : sources_(sources) {}

  std::string bytes;

  template <StoredNumber T>
  void write(T value) {
    writeNumber(static_cast<uint64_t>(value));
  }
  void write(double value) { write(std::bit_cast<uint64_t>(value)); }
  void write(const std::string &text) {
    write(text.size());
    bytes += text;
  }
  template <typename T>
  void write(const std::optional<T> &value) {
    write(value.has_value());
    if (value)
      write(*value);
  }
  template <typename T>
  void write(const std::vector<T> &list) {
    write(list.size());
    for (const T &element : list)
      write(element);
  }
  void write(const std::array<Value, 2> &pair) {
    for (const Value &value : pair)
      write(value);
  }
  template <typename... Cases>
  void write(const std::variant<Cases...> &choice) {
    write(choice.index());
    std::visit([this](const auto &value) { this->write(value); }, choice);
  }
  template <StoredRecord T>
  void write(const T &record) {
    writeRecord(record);
  }
  void write(const SourceFile &file) {
    writeRecord(SourceFile{.path = sources_.portablePathOf(file), .language = file.language});
  }

private:
  template <StoredRecord T>
  void writeRecord(const T &record) {
    const auto writeAll = [&](const auto &...fields) { (this->write(fields), ...); };
    std::apply(writeAll, storedFields(record));
    std::apply(writeAll, fieldsSinceVersion2(record));
    std::apply(writeAll, fieldsSinceVersion3(record));
    std::apply(writeAll, fieldsSinceVersion4(record));
    std::apply(writeAll, fieldsSinceVersion5(record));
  }
  void writeNumber(uint64_t value) {
    uint8_t buffer[10];
    bytes.append(buffer, buffer + llvm::encodeULEB128(value, buffer));
  }

  const SourceMap &sources_;
};

/// After a fault every number reads as zero, so that the walk ends quickly.
class PayloadReader {
public:
  PayloadReader(llvm::StringRef bytes, uint32_t version) : rest_(bytes), version_(version) {}

  bool isSound() const { return !faulty_ && rest_.empty(); }

  template <StoredNumber T>
  void read(T &value) {
    constexpr unsigned bits = std::is_same_v<T, bool> ? 1 : 8 * sizeof(T);
    value = static_cast<T>(readNumber(std::numeric_limits<uint64_t>::max() >> (64 - bits)));
  }
  void read(double &value) {
    value = std::bit_cast<double>(readNumber(std::numeric_limits<uint64_t>::max()));
  }
  void read(std::string &text) {
    const uint64_t size = readNumber(rest_.size());
    text = rest_.take_front(size);
    rest_ = rest_.substr(size);
    faulty_ |= text.size() != size || !isUtf8(text);
  }
  template <typename T>
  void read(std::optional<T> &value) {
    if (readNumber(1) != 0)
      read(value.emplace());
  }
  template <typename T>
  void read(std::vector<T> &list) {
    list.clear();
    // Nothing is reserved: a false count must not cost more memory than the file backs.
    for (uint64_t left = readNumber(rest_.size()); left > 0 && !faulty_; --left)
      read(list.emplace_back());
  }
  void read(std::vector<Operand> &operands) {
    operands.resize(readNumber(std::min<size_t>(rest_.size(), maxOperands)));
    for (Operand &operand : operands)
      read(operand);
  }
  void read(std::array<Value, 2> &pair) {
    for (Value &value : pair)
      read(value);
  }
  template <typename... Cases>
  void read(std::variant<Cases...> &choice) {
    const uint64_t chosen = readNumber(sizeof...(Cases) - 1);
    uint64_t index = 0;
    ((index++ == chosen ? read(choice.template emplace<Cases>()) : void()), ...);
  }
  template <StoredRecord T>
  void read(T &record) {
    const auto readAll = [&](auto &...fields) { (this->read(fields), ...); };
    std::apply(readAll, storedFields(record));
    if (version_ >= 2)
      std::apply(readAll, fieldsSinceVersion2(record));
    if (version_ >= 3)
      std::apply(readAll, fieldsSinceVersion3(record));
    if (version_ >= 4)
      std::apply(readAll, fieldsSinceVersion4(record));
    if (version_ >= 5)
      std::apply(readAll, fieldsSinceVersion5(record));
  }

private:
  uint64_t readNumber(uint64_t highest) {
    unsigned size = 0;
    const char *error = nullptr;
    // LLVM's decoder would shift by 64 bits or more on a longer number.
    const llvm::StringRef digits = rest_.take_front(10);
    const uint64_t value =
        llvm::decodeULEB128(digits.bytes_begin(), &size, digits.bytes_end(), &error);
    rest_ = rest_.substr(size);
    faulty_ |= error != nullptr || value > highest;
    return faulty_ ? 0 : value;
  }

  llvm::StringRef rest_;
  uint32_t version_;
  bool faulty_ = false;
};

} // namespace

bool isBytecode(llvm::StringRef bytes) {
  const llvm::StringRef start = bytecodeMagic.take_front(5);
  return !bytes.empty() && (bytes.starts_with(start) || start.starts_with(bytes));
}

std::string sealBytecode(llvm::StringRef payload, uint32_t version) {
  std::string bytes(bytecodeMagic);
  bytes.resize(headerBytes);
  llvm::support::endian::write32le(&bytes[versionOffset], version);
  llvm::support::endian::write64le(&bytes[lengthOffset], payload.size());
  llvm::support::endian::write64le(&bytes[checksumOffset], llvm::xxh3_64bits(payload));
  return bytes.append(payload);
}

std::string encode(const Module &module) {
  PayloadWriter writer(module.sources);
  writer.write(module);
  return sealBytecode(writer.bytes);
}

llvm::Expected<Module> decode(llvm::StringRef bytes) {
  auto refuse = [](const std::string &why) {
    return llvm::createStringError("the bytecode is " + why);
  };
  if (bytes.size() < headerBytes)
    return refuse("truncated: its header is incomplete");
  if (!bytes.starts_with(bytecodeMagic))
    return refuse("corrupt: its first bytes are wrong, as if it was copied as text");
  const uint32_t version = llvm::support::endian::read32le(bytes.data() + versionOffset);
  if (version > bytecodeVersion)
    return refuse(formatText("of version {}, newer than version {}, which this ptovm reads",
                             version, bytecodeVersion));
  if (version < oldestBytecodeVersion)
    return refuse(formatText("corrupt: there is no version {}", version));
  const uint64_t length = llvm::support::endian::read64le(bytes.data() + lengthOffset);
  const llvm::StringRef payload = bytes.drop_front(headerBytes);
  if (payload.size() != length)
    return refuse(formatText("{}: its header announces {} bytes, but {} follow",
                             payload.size() < length ? "truncated" : "corrupt", length,
                             payload.size()));
  if (llvm::xxh3_64bits(payload) != llvm::support::endian::read64le(bytes.data() + checksumOffset))
    return refuse("corrupt: its checksum does not match");
  Module module;
  PayloadReader reader(payload, version);
  reader.read(module);
  if (!reader.isSound())
    return refuse("corrupt: its contents do not follow the format");
  if (version == 1)
    upgradeFromVersion1(module);
  return module;
}

} // namespace ptovm
