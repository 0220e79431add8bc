// ptovm as a library: assemble a program, give it inputs, run it, and read its tensors and
// findings.
//
// It needs only C++17, prints nothing and never exits. Objects are cheap to copy, and their const
// members may be called from many threads at once.
#pragma once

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

struct Input {
  std::string tensor;
  std::string bytes;            ///< The whole tensor, little-endian and row-major.
  std::optional<uint32_t> rank; ///< Empty for every rank.
  ValueType type = {};          ///< Raw bytes fit a tensor of any type.
};

/// A tensor that the caller will read.
struct Output {
  std::string tensor;
  uint32_t rank = 0;
};

struct RunSettings {
  std::string entry; ///< PTO IR: the function, or `CUBE,VECTOR`; empty for the obvious one.
  std::map<std::string, std::string> arguments; ///< PTO IR: its scalar parameters.
  std::vector<Input> inputs;
  std::optional<uint64_t> seed; ///< A random schedule in place of the eager one.
  bool check = true;
  bool strict = false;
  std::optional<uint64_t> maxSteps;
  /// These are checked as `--out` tensors are, for bytes that nothing wrote.
  std::vector<Output> outputs = {};

  /// `T` is the tensor's element type, a byte, or for a type that C++ lacks the unsigned integer
  /// or a class of its size. `Program::run` refuses any other.
  template <typename T>
  RunSettings &setInput(std::string tensor, const std::vector<T> &values,
                        std::optional<uint32_t> rank = std::nullopt) {
    static_assert(std::is_trivially_copyable_v<T>);
    std::string bytes(reinterpret_cast<const char *>(values.data()), values.size() * sizeof(T));
    inputs.push_back({std::move(tensor), std::move(bytes), rank, ValueType::of<T>()});
    return *this;
  }
};

class Result {
public:
  /// The values are the exit statuses of `ptovm run`.
  enum class Status : uint8_t { Ok = 0, Error = 1, Limit = 3 };

  Status status() const;
  const std::vector<Finding> &findings() const;
  const std::vector<Assumption> &assumed() const;
  /// The findings as `ptovm run` prints them.
  std::string report() const;
  /// What `print` instructions wrote.
  const std::string &output() const;
  uint64_t instructionCount() const;

  /// A tensor as the run left it. `T` is as for `RunSettings::setInput`.
  template <typename T>
  std::vector<T> tensor(const std::string &name, uint32_t rank = 0) const {
    static_assert(std::is_trivially_copyable_v<T>);
    const std::string bytes = tensorBytes(name, rank, ValueType::of<T>());
    std::vector<T> values(bytes.size() / sizeof(T));
    bytes.copy(reinterpret_cast<char *>(values.data()), bytes.size());
    return values;
  }

private:
  friend class Program;
  struct State;

  explicit Result(std::shared_ptr<const State> state) : state_(std::move(state)) {}
  std::string tensorBytes(const std::string &name, uint32_t rank, ValueType type) const;

  std::shared_ptr<const State> state_;
};

class Program {
public:
  /// These take assembly, PTO IR or bytecode. `name` stands for the text in findings.
  static Program fromText(std::string_view contents, const AssemblySettings &settings = {},
                          const std::string &name = "program.pto");
  static Program fromFile(const std::string &path, const AssemblySettings &settings = {});

  std::string bytecode() const;
  std::string disassembly() const;

  /// A faulty program is no exception: its result has the findings.
  Result run(const RunSettings &settings = {}) const;

private:
  struct State;

  explicit Program(std::shared_ptr<const State> state) : state_(std::move(state)) {}

  std::shared_ptr<const State> state_;
};

} // namespace ptovm::api

#pragma GCC visibility pop
