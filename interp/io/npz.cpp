#include "interp/io/npz.h"

#include "interp/io/files.h"
#include "interp/state/fault.h"
#include "isa/support/text.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CRC.h>

#include <minizip/unzip.h>
#include <minizip/zip.h>
#include <mutex>

namespace ptovm {

/// What minizip takes for a file: bytes to read, or a stream to write.
struct ZipFile {
  llvm::StringRef bytes;
  llvm::raw_pwrite_stream *out = nullptr;
  uint64_t position = 0;

  uint64_t size() const { return out ? out->tell() : bytes.size(); }
  static ZipFile &of(voidpf stream) { return *static_cast<ZipFile *>(stream); }

  zlib_filefunc64_def functions() {
    zlib_filefunc64_def all{};
    all.opaque = this;
    all.zopen64_file = [](voidpf self, const void *, int) { return self; };
    all.zclose_file = [](voidpf, voidpf) { return 0; };
    all.zerror_file = all.zclose_file;
    all.ztell64_file = [](voidpf, voidpf file) -> ZPOS64_T { return of(file).position; };
    all.zseek64_file = [](voidpf, voidpf file, ZPOS64_T offset, int origin) -> long {
      offset += origin == ZLIB_FILEFUNC_SEEK_END   ? of(file).size()
                : origin == ZLIB_FILEFUNC_SEEK_CUR ? of(file).position
                                                   : 0;
      if (offset > of(file).size())
        return -1;
      of(file).position = offset;
      return 0;
    };
    all.zread_file = [](voidpf, voidpf file, void *room, uLong count) -> uLong {
      const llvm::StringRef part = of(file).bytes.substr(of(file).position, count);
      std::ranges::copy(part, static_cast<char *>(room));
      of(file).position += part.size();
      return part.size();
    };
    all.zwrite_file = [](voidpf, voidpf file, const void *data, uLong count) {
      ZipFile &self = of(file);
      if (self.position == self.size())
        self.out->write(static_cast<const char *>(data), count);
      else
        self.out->pwrite(static_cast<const char *>(data), count, self.position);
      self.position += count;
      return count;
    };
    return all;
  }
};

namespace {

constexpr uint64_t largestCompressedMember = uint64_t{1} << 31;
/// No data shrinks further under deflate.
constexpr uint64_t bestDeflateRatio = 1032;
constexpr uint64_t longestNpyHeader = uint64_t{1} << 17;
/// A larger member is mapped, and its checksum would make the run read all of it.
constexpr uint64_t largestCheckedMember = uint64_t{16} << 20;
constexpr size_t longestMemberName = UINT16_MAX;

struct NpzMember {
  std::string name; ///< For messages.
  unz_file_info64 info{};
  unz64_file_pos place{};
};

/// An open archive. Threads may share it.
class NpzReader {
public:
  explicit NpzReader(SharedContents contents)
      : contents_(std::move(contents)), file_{contents_->getBuffer()} {
    zlib_filefunc64_def functions = file_.functions();
    zip_ = unzOpen2_64("", &functions);
    if (!zip_ && file_.bytes.starts_with("PK"))
      refuseLoad(path(), "it is truncated or damaged: the list of its arrays is missing");
    if (!zip_)
      refuseLoad(path(), "it is not a .npz file",
                 hasNpyMagic(file_.bytes) ? "it holds one array: name it .npy"
                                          : "numpy.savez writes one");
  }
  NpzReader(const NpzReader &) = delete;
  NpzReader &operator=(const NpzReader &) = delete;
  ~NpzReader() { unzClose(zip_); }

  /// As NumPy does, it drops `.npy` from their names, and takes the last of a name.
  std::map<std::string, NpzMember> list() {
    std::map<std::string, NpzMember> members;
    unz_global_info64 whole{};
    require(unzGetGlobalInfo64(zip_, &whole), path());
    std::string name(longestMemberName, '\0');
    for (uint64_t index = 0; index < whole.number_entry; ++index) {
      NpzMember member;
      require(index == 0 ? unzGoToFirstFile(zip_) : unzGoToNextFile(zip_), path());
      require(unzGetCurrentFileInfo64(zip_, &member.info, name.data(), longestMemberName, nullptr,
                                      0, nullptr, 0),
              path());
      require(unzGetFilePos64(zip_, &member.place), path());
      llvm::StringRef key = llvm::StringRef(name).take_front(member.info.size_filename);
      key.consume_back(".npy");
      member.name = formatText("{}:{}", path(), validText(key.str()));
      members[key.str()] = std::move(member);
    }
    return members;
  }

  static TensorFile open(const std::shared_ptr<NpzReader> &reader, const NpzMember &member) {
    const uint64_t bytes = member.info.uncompressed_size;
    requireReadable(member, reader->file_.size());
    const std::string quoted = formatText("'{}'", member.name);
    if (member.info.compression_method == 0) {
      const llvm::StringRef stored = reader->storedBytesOf(member);
      NpyHeader header = parseNpyHeader(stored, bytes, member.name);
      header.dataOffset += static_cast<size_t>(stored.data() - reader->file_.bytes.data());
      return {quoted, std::move(header), [contents = reader->contents_] { return contents; }};
    }
    const SharedContents start = reader->unpack(member, std::min(bytes, longestNpyHeader));
    const auto unpacked = std::make_shared<std::pair<std::once_flag, SharedContents>>();
    return {quoted, parseNpyHeader(start->getBuffer(), bytes, member.name), [=] {
              std::call_once(unpacked->first,
                             [&] { unpacked->second = reader->unpack(member, bytes); });
              return unpacked->second;
            }};
  }

private:
  llvm::StringRef path() const { return contents_->getBufferIdentifier(); }

  static void require(int status, llvm::StringRef name) {
    if (status != UNZ_OK)
      refuseLoad(name, status == UNZ_CRCERROR ? "it is damaged: its checksum is wrong"
                                              : "it is truncated or damaged");
  }

  static void requireReadable(const NpzMember &member, uint64_t fileBytes) {
    const unz_file_info64 &info = member.info;
    if ((info.flag & 1) != 0 ||
        (info.compression_method != 0 && info.compression_method != Z_DEFLATED))
      refuseLoad(member.name, "it is encrypted, or compressed by another method than deflate",
                 "numpy.savez and numpy.savez_compressed write what can be read");
    if (info.compressed_size > fileBytes ||
        info.uncompressed_size / bestDeflateRatio > info.compressed_size)
      refuseLoad(member.name, formatText("it is damaged: it claims {} bytes in a file of {}",
                                         info.uncompressed_size, fileBytes));
    if (info.compression_method != 0 && info.uncompressed_size > largestCompressedMember)
      refuseLoad(member.name,
                 formatText("it would unpack to {} bytes, and the limit is {}",
                            info.uncompressed_size, largestCompressedMember),
                 "save it with numpy.savez, whose arrays may be of any size");
  }

  void enter(const NpzMember &member) {
    require(unzGoToFilePos64(zip_, &member.place), member.name);
    require(unzOpenCurrentFile(zip_), member.name);
  }

  llvm::StringRef storedBytesOf(const NpzMember &member) {
    const std::scoped_lock lock(mutex_);
    enter(member);
    const llvm::StringRef stored = file_.bytes.substr(
        static_cast<size_t>(unzGetCurrentFileZStreamPos64(zip_)), member.info.uncompressed_size);
    unzCloseCurrentFile(zip_);
    require(stored.size() == member.info.uncompressed_size ? UNZ_OK : UNZ_BADZIPFILE, member.name);
    if (stored.size() <= largestCheckedMember &&
        llvm::crc32(llvm::arrayRefFromStringRef(stored)) != member.info.crc)
      require(UNZ_CRCERROR, member.name);
    return stored;
  }

  /// The first bytes of a member.
  SharedContents unpack(const NpzMember &member, uint64_t count) {
    constexpr uint64_t mostAtOnce = uint64_t{1} << 24;
    auto unpacked = llvm::WritableMemoryBuffer::getNewUninitMemBuffer(count, member.name);
    if (!unpacked)
      throw std::bad_alloc();
    const std::scoped_lock lock(mutex_);
    enter(member);
    uint64_t done = 0;
    for (int got = 1; got > 0 && done < count; done += static_cast<uint64_t>(std::max(got, 0)))
      got = unzReadCurrentFile(zip_, unpacked->getBufferStart() + done,
                               static_cast<unsigned>(std::min(count - done, mostAtOnce)));
    const int closed = unzCloseCurrentFile(zip_);
    require(done < count                             ? UNZ_BADZIPFILE
            : count == member.info.uncompressed_size ? closed
                                                     : UNZ_OK,
            member.name);
    return unpacked;
  }

  SharedContents contents_;
  ZipFile file_;
  unzFile zip_ = nullptr;
  std::mutex mutex_;
};

} // namespace

ArchiveMembers readNpz(const SharedContents &contents) {
  // minizip cannot open the archive that `numpy.savez` makes of no arrays.
  if (contents->getBuffer().starts_with("PK\5\6"))
    return {};
  const auto reader = std::make_shared<NpzReader>(contents);
  ArchiveMembers members;
  for (auto &[key, member] : reader->list())
    members[key] = std::bind_front(NpzReader::open, reader, std::move(member));
  return members;
}

struct NpzWriter::State {
  ZipFile file;
  zipFile zip = nullptr;
};

NpzWriter::NpzWriter(llvm::raw_pwrite_stream &out)
    : state_(std::make_unique<State>(State{{.out = &out}})) {
  zlib_filefunc64_def functions = state_->file.functions();
  state_->zip = zipOpen2_64("", APPEND_STATUS_CREATE, nullptr, &functions);
  if (!state_->zip)
    throw std::bad_alloc();
}

NpzWriter::~NpzWriter() { close(); }

void NpzWriter::add(const std::string &key, const SavedArray &array) {
  constexpr uLong namesAreUtf8 = 1 << 11;
  constexpr int memoryLevel = 8;
  const std::string name = key + ".npy";
  const std::string header = array.header.encode();
  const bool isLarge = array.header.byteCount() + std::ssize(header) >= UINT32_MAX;
  // The format's first day, so that equal runs give equal files.
  zip_fileinfo info{};
  info.dosDate = 0x21 << 16;
  bool isWritten =
      name.size() <= longestMemberName &&
      zipOpenNewFileInZip4_64(state_->zip, name.c_str(), &info, nullptr, 0, nullptr, 0, nullptr, 0,
                              0, 0, -MAX_WBITS, memoryLevel, Z_DEFAULT_STRATEGY, nullptr, 0, 0,
                              namesAreUtf8, isLarge ? 1 : 0) == ZIP_OK;
  const auto write = [&](llvm::StringRef part) {
    isWritten = isWritten && zipWriteInFileInZip(state_->zip, part.data(),
                                                 static_cast<unsigned>(part.size())) == ZIP_OK;
  };
  write(header);
  array.forEachPart(write);
  if (!isWritten || zipCloseFileInZip(state_->zip) != ZIP_OK)
    throw Fault(Code::Input, formatText("cannot add '{}' to a .npz file", key.substr(0, 100)));
}

void NpzWriter::close() {
  if (state_->zip)
    zipClose(std::exchange(state_->zip, nullptr), nullptr);
}

} // namespace ptovm
