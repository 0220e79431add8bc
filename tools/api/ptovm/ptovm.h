// ptovm as a library: assemble a program, give it inputs, run it, and read its tensors and
// findings.
//
// It needs only C++17, prints nothing and never exits. Objects are cheap to copy, and their const
// members may be called from many threads at once.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace ptovm::api {
struct Access; ///< For the library's own use.
}

#pragma GCC visibility push(default)

namespace ptovm::api {

struct Site {
  std::string file;
  uint32_t line = 0;
  uint32_t rank = 0;
  std::string core; ///< Such as `vector0`; empty if no core was running the line.
  std::string pipe;
};

struct Finding {
  std::string code; ///< Such as `missing-dsb`.
  bool isError = true;
  std::string message;
  std::string help;
  std::vector<Site> sites;
  std::optional<size_t> cause; ///< The position of the earlier finding that this one follows from.
  std::string replay;          ///< The token for `--replay`, if another schedule showed it.
};

/// What a verdict rests on that nobody said.
struct Assumption {
  std::string kind; ///< Such as `sync-auto`.
  std::string message;
};

/// A program, an option or an input cannot be used. `what` is the report of its findings.
class Error : public std::runtime_error {
public:
  Error(const std::string &report, std::vector<Finding> findings)
      : std::runtime_error(report), findings_(std::move(findings)) {}
  const std::vector<Finding> &findings() const { return findings_; }

private:
  std::vector<Finding> findings_;
};

/// Each overrides the program, as the command line's option of that name does.
struct AssemblySettings {
  std::string arch;
  std::optional<uint32_t> ranks;
  std::optional<uint32_t> blocks;
  std::map<std::string, std::string> defines;
  std::vector<std::string> includeFolders;
  /// By the names of `--limit`, such as `cores`. `memory` and `output` bound each of its runs.
  std::map<std::string, uint64_t> limits = {};
  /// Any options of `ptovm asm` but `-o`, word by word, such as `{"--sync", "manual"}`.
  std::vector<std::string> options = {};
  /// C++: the one kernel to translate, which may be an instance of a template.
  std::string entry = {};
  std::string core = {}; ///< C++: `cube`, `vector` or `mixed`.
  std::string card = {};
};

/// What a C++ type says of its values, to be checked against a tensor's element type.
struct ValueType {
  /// `Opaque` is for the types that only their size describes, such as a class for `f16`.
  enum class Kind : uint8_t { Bytes, Signed, Unsigned, Float, Opaque };

  Kind kind = Kind::Bytes;
  size_t bytes = 1;

  template <typename T>
  static constexpr ValueType of() {
    if (sizeof(T) == 1 && !std::is_same_v<T, signed char>)
      return {};
    if (std::is_integral_v<T>)
      return {std::is_signed_v<T> ? Kind::Signed : Kind::Unsigned, sizeof(T)};
    const bool isStandardFloat = std::is_floating_point_v<T> && sizeof(T) >= sizeof(float);
    return {isStandardFloat ? Kind::Float : Kind::Opaque, sizeof(T)};
  }
};

/// The values of a whole tensor, little-endian and row-major. Copies share them, and a run reads
/// them where they lie and never changes them.
///
/// `T` is the tensor's element type, a byte, or for a type that C++ lacks the unsigned integer or a
/// class of its size. A run refuses any other.
class Values {
public:
  template <typename T>
  Values(std::vector<T> values)
      : Values(std::make_shared<const std::vector<T>>(std::move(values))) {}
  /// Raw bytes, which fit a tensor of any type.
  Values(std::string bytes) : Values(std::make_shared<const std::string>(std::move(bytes))) {}
  Values(const char *bytes) : Values(std::string(bytes)) {}

  /// The caller keeps them alive and unchanged until the last result or tensor that uses them goes.
  template <typename T>
  static Values borrowed(const T *values, size_t count) {
    return Values(values, count, nullptr);
  }

  const std::byte *data() const { return data_; }
  size_t size() const { return size_; } ///< In bytes.
  ValueType type() const { return type_; }
  const std::shared_ptr<const void> &owner() const { return owner_; }

private:
  template <typename T>
  Values(const T *values, size_t count, std::shared_ptr<const void> owner)
      : data_(reinterpret_cast<const std::byte *>(values)), size_(count * sizeof(T)),
        type_(ValueType::of<T>()), owner_(std::move(owner)) {
    static_assert(std::is_trivially_copyable_v<T>);
  }
  template <typename Container>
  explicit Values(const std::shared_ptr<const Container> &owner)
      : Values(owner->data(), owner->size(), owner) {}

  const std::byte *data_;
  size_t size_;
  ValueType type_;
  std::shared_ptr<const void> owner_;
};

struct Input {
  std::string tensor;
  Values values;
  std::optional<uint32_t> rank; ///< Empty for every rank that has no input of its own.
};

/// A tensor that the caller will read.
struct Output {
  std::string tensor;
  uint32_t rank = 0;
};

struct RunSettings {
  std::string entry; ///< The kernel, or PTO IR's `CUBE,VECTOR`; empty for the obvious one.
  std::map<std::string, std::string> arguments; ///< Its scalar parameters.
  std::vector<Input> inputs;
  std::optional<uint64_t> seed; ///< A random schedule in place of the eager one.
  bool check = true;
  bool strict = false;
  std::optional<uint64_t> maxSteps;
  /// These are checked as `--out` tensors are, for bytes that nothing wrote.
  std::vector<Output> outputs = {};
  /// Any other options of the command, word by word, such as `{"--allow", "input"}`.
  std::vector<std::string> options = {};
  /// Another thread may set it. The work then stops soon, as `Status::Limit`.
  const std::atomic<bool> *cancel = nullptr;
  /// Host threads for a run, as `-j`; by default one for each host core. No result depends on it.
  std::optional<unsigned> jobs = {};

  template <typename T>
  RunSettings &setInput(std::string tensor, std::vector<T> values,
                        std::optional<uint32_t> rank = std::nullopt) {
    return setInput(std::move(tensor), Values(std::move(values)), rank);
  }
  RunSettings &setInput(std::string tensor, Values values,
                        std::optional<uint32_t> rank = std::nullopt) {
    inputs.push_back({std::move(tensor), std::move(values), rank});
    return *this;
  }
};

/// The verdict that a run, an exploration and a fix all end with.
class Report {
public:
  /// The values are the exit statuses of the command.
  enum class Status : uint8_t { Ok = 0, Error = 1, Limit = 3 };

  Status status() const;
  const std::vector<Finding> &findings() const;
  const std::vector<Assumption> &assumed() const;
  /// The findings as the command prints them.
  std::string report() const;

private:
  friend struct Access;
  struct State;

  explicit Report(std::shared_ptr<const State> verdict) : verdict_(std::move(verdict)) {}

  std::shared_ptr<const State> verdict_;
};

class Result : public Report {
public:
  /// What `print` instructions wrote, and then what `--show` and `--stats` give.
  const std::string &output() const;
  uint64_t instructionCount() const;

  /// A tensor as the run left it. `T` is as for `Values`.
  template <typename T>
  std::vector<T> tensor(const std::string &name, uint32_t rank = 0) const {
    std::vector<T> values(tensorSize(name, rank, ValueType::of<T>()) / sizeof(T));
    copyTensor(name, values.data(), values.size(), rank);
    return values;
  }
  /// The same, into room for exactly its elements.
  template <typename T>
  void copyTensor(const std::string &name, T *values, size_t count, uint32_t rank = 0) const {
    static_assert(std::is_trivially_copyable_v<T>);
    copyBytes(name, rank, ValueType::of<T>(), values, count * sizeof(T));
  }

private:
  friend struct Access;
  struct State;

  Result(Report report, std::shared_ptr<const State> state)
      : Report(std::move(report)), state_(std::move(state)) {}
  size_t tensorSize(const std::string &name, uint32_t rank, ValueType type) const;
  void copyBytes(const std::string &name, uint32_t rank, ValueType type, void *room,
                 size_t size) const;

  std::shared_ptr<const State> state_;
};

/// One way in which a program can end.
struct Outcome {
  std::string end;    ///< `halted`, or the code of the fault.
  std::string replay; ///< The token for `--replay`.
  /// Each operand of `--show`, or else each global. The type holds every element exactly.
  std::map<std::string, std::vector<long double>> memory;
};

struct Exploration : Report {
  std::vector<Outcome> outcomes;
  bool isComplete = false; ///< No schedule was left out.
};

/// Its findings are those that are left.
struct Fix : Report {
  std::string text; ///< The whole program, with what could be mended.
  std::string diff;
};

class Program {
public:
  /// These take assembly, PTO IR or bytecode. `name` stands for the text in findings.
  static Program fromText(std::string_view contents, const AssemblySettings &settings = {},
                          const std::string &name = "program.pto");
  static Program fromFile(const std::string &path, const AssemblySettings &settings = {});

  std::string bytecode() const;
  std::string disassembly() const;

  /// These are the commands of the same names. A faulty program is no exception: the result has the
  /// findings.
  Result run(const RunSettings &settings = {}) const;
  Exploration explore(const RunSettings &settings = {}) const;
  Fix fix(const RunSettings &settings = {}) const;

private:
  friend struct Access;
  struct State;

  explicit Program(std::shared_ptr<const State> state) : state_(std::move(state)) {}

  std::shared_ptr<const State> state_;
};

/// A tensor in the GM of a `Device`. It is freed with the last copy of this handle.
class Tensor {
public:
  /// As the last launch left it. `T` is the type that it was made of, unless either is a byte.
  template <typename T>
  std::vector<T> values(uint32_t rank = 0) const {
    static_assert(std::is_trivially_copyable_v<T>);
    std::vector<T> all(size(ValueType::of<T>()) / sizeof(T));
    copyBytes(rank, all.data());
    return all;
  }

private:
  friend class Device;
  struct State;

  explicit Tensor(std::shared_ptr<const State> state) : state_(std::move(state)) {}
  size_t size(ValueType type) const;
  void copyBytes(uint32_t rank, void *room) const;

  std::shared_ptr<const State> state_;
};

/// GM that lasts from launch to launch. Copies are the same device, and launches take turns.
class Device {
public:
  explicit Device(uint32_t ranks = 1);

  /// Every rank gets a copy of its own.
  Tensor tensor(const Values &values) const;
  /// Runs the program with these tensors as the globals or pointer parameters of those names. They
  /// keep what it wrote if it ran to its end.
  Result launch(const Program &program, const std::map<std::string, Tensor> &tensors,
                const RunSettings &settings = {}) const;

private:
  friend class Tensor;
  struct State;

  std::shared_ptr<State> state_;
};

} // namespace ptovm::api

#pragma GCC visibility pop
