// A whole program. The assembler and the interpreter meet here and nowhere else.
//
// The interpreter relies on what `verify` checks, so every module is verified before it runs.
#pragma once

#include "isa/diag/diagnostic.h"
#include "isa/diag/source_map.h"
#include "isa/module/expression.h"
#include "isa/module/instruction.h"
#include "isa/module/tile_type.h"
#include "isa/table/card.h"

namespace ptovm {

enum class ExitPolicy : uint8_t { Flush, Keep, Discard };
inline constexpr llvm::StringLiteral exitPolicyWords = "flush keep discard";

/// `AscendC` orders what the Ascend C compiler does. So does `Tensors`, but only for tiles whose
/// shape is given at run time: in C++, those of Ascend C and not those of the tile API.
enum class SyncMode : uint8_t { Manual, Auto, AscendC, Tensors };
inline constexpr llvm::StringLiteral syncModeWords = "manual auto ascendc tensors";
constexpr bool followsAscendC(SyncMode mode) { return mode >= SyncMode::AscendC; }

struct Initializer {
  /// The arguments are: none; the value; the first elements; start and step; seed, low and high.
  enum class Kind : uint8_t { Zero, Fill, List, Iota, Random, Undefined };
  Kind kind = Kind::Zero;
  std::vector<Expression> arguments;
};

/// A GM address has 40 bits for the offset, and half of that range is kept for negative ones.
inline constexpr int64_t maxTensorBytes = int64_t{1} << 38;
inline constexpr size_t maxGlobals = 60000;
inline constexpr size_t maxOperands = 1024;
inline constexpr uint32_t maxBlocks = 65535;
/// A run of the assembler or the verifier reports no more errors than this.
inline constexpr size_t maxReportedErrors = 100;
/// Of all tiles together. Each core keeps an address and a valid region for each.
inline constexpr uint64_t maxTileSlots = uint64_t{1} << 22;
/// The size of every buffer of a module with `unboundedScratch`.
inline constexpr int64_t unboundedScratchBytes = int64_t{1} << 26;

int64_t productOfExtents(llvm::ArrayRef<int64_t> shape);

struct Global {
  std::string name;
  ElementType type = ElementType::F32;
  std::vector<int64_t> shape;
  Initializer initializer;
  /// A pointer parameter without a file: flat, and as long as the run's views and accesses need.
  bool growable = false;
  LocationId location{};
  /// Code sees the tensor of a pointer parameter as flat, and users see it in this shape, if it has
  /// one. It is found when an entry is bound, and is not stored.
  std::vector<int64_t> userShape;
  /// Of further pointer parameters that are bound to it. They are not stored either.
  std::vector<std::string> otherNames;

  int64_t elementCount() const;
  /// As it is declared: `f32[4,64]`.
  std::string typeText() const;
  /// The shape in which users index the element at a position in row-major order.
  llvm::ArrayRef<int64_t> shapeAround(int64_t position) const;
  /// `x[1, 2]`, for such a position.
  std::string elementText(int64_t position) const;
};

/// Bytes that each core has to itself, afresh in each launch, at `privateAddress`.
struct PrivateDecl {
  std::string name;
  int64_t bytes = 0;
  std::vector<std::byte> contents; ///< The first bytes; the rest start as zero.
  bool isConstant = false;
  LocationId location{};
};

struct TileDecl {
  std::string name; ///< Without `%`, as are all names.
  TileType type;
  uint32_t count = 1; ///< Slots, `slotBytes` apart.
  /// Empty for a handle, which has no bytes until an instruction binds it.
  std::optional<int64_t> address;
  Extent valid;
  LocationId location{};

  /// Whether the sizes below can be computed. It holds for every tile of a verified module.
  bool hasSaneSize() const;
  /// The alignment of its slots, and of an address that the assembler chooses.
  int64_t alignment() const;
  int64_t slotBytes() const;
  /// From the first byte of the first slot to just past the last of the last.
  int64_t totalBytes() const { return (count - int64_t{1}) * slotBytes() + type.spanBytes(); }
};

/// What is fixed about a view: every `view` instruction that defines it must agree.
struct ViewDecl {
  std::string name;
  ElementType type = ElementType::F32;
  uint8_t dimensions = 1;
  Layout layout = Layout::ND;
};

struct EventDecl {
  std::string name;
  Pipe from{};
  Pipe to{};
  uint8_t id = 0;
  LocationId location{};
};

enum class FifoDirection : uint8_t { CubeToVector, VectorToCube };
inline constexpr llvm::StringLiteral fifoDirectionWords = "c2v v2c";

/// A ring between the cube core of a block and its vector cores.
struct FifoDecl {
  std::string name;
  FifoDirection direction{};
  int64_t slotBytes = 0;
  uint32_t slots = 8;
  uint32_t localSlots = 2;
  uint8_t flag = 0; ///< The cross-core id for "ready"; the next one is "free".
  LocationId location{};
};

/// The code of the matching cores. Its last instruction is a `halt`.
struct Section {
  CoreKind kind = CoreKind::Vector;
  std::optional<uint32_t> block;
  std::optional<uint32_t> sub;
  std::optional<RankId> rank;
  CodeIndex begin{};
  CodeIndex end{};
};

/// Its last instruction is a `ret`.
struct Function {
  std::string name;
  CodeIndex begin{};
  CodeIndex end{};
};

struct Label {
  std::string name;
  CodeIndex target{};
};

/// Where a variable of the source lives over a range of code, for debuggers.
struct Variable {
  std::string name;
  ElementType type = ElementType::I64; ///< Of its elements, if it is an array or a pointer.
  bool isPointer = false;
  std::variant<Value, PrivateId> home;
  CodeIndex begin{};
  CodeIndex end{};
};

/// What a parameter holds when the user gives it nothing: no value or zeros, the core's own
/// `%block`, `%blocks` or `%sub`, or PyPTO's communication context for this count of ranks.
enum class ParameterRole : uint8_t { Plain, Block, Blocks, Sub, Context };
inline constexpr llvm::StringLiteral parameterRoleWords = "plain block blocks sub context";

/// The word of a communication context whose halves are the rank and the rank count.
inline constexpr int64_t contextRankWord = 2;

/// A parameter of an entry. A pointer's register gets the address of a flat tensor of that name.
struct Parameter {
  std::string name;
  RegisterId reg{};
  ElementType type = ElementType::I64;
  bool isPointer = false;
  ParameterRole role = ParameterRole::Plain;
  /// A pointer to bytes, to `void` or to a struct, which an input of any element type suits.
  bool takesAnyType = false;
};

struct Kernel {
  std::string name;
  std::vector<Section> sections;
  ExitPolicy exit = ExitPolicy::Flush;
  SyncMode sync = SyncMode::Manual;
  /// An entry is not launched until `--entry` chooses it and its parameters are bound.
  bool isEntry = false;
  std::vector<Parameter> parameters;
  LocationId location{};
  /// A cube entry that runs together with the module's vector entry, though no FIFO joins them.
  bool isPaired = false;
  uint32_t subs = 2; ///< The vector cores of a block, if the kernel also runs on the cube core.

  bool runsOn(CoreKind kind) const;
};

struct Expectation {
  TensorRef operand;          ///< A global with constant subscripts.
  std::vector<Scalar> values; ///< One for each element, or one for all.
  double rtol = 0;
  double atol = 0;
  LocationId location{};
};

struct ExpectedFinding {
  Code code{};
  LocationId location{};
};

/// An `.equ` or `.param`. Code holds its value; the name serves operands that are typed later.
struct Constant {
  std::string name;
  Scalar value;
};

struct Module {
  Arch arch = Arch::A2A3;
  std::optional<Card> card; ///< If the source or an option named one. It has the profile `arch`.
  uint32_t ranks = 1;
  uint32_t blocks = 1;
  /// The source or an option gave `blocks`, if only as 1.
  bool statesBlocks = false;
  /// Tiles may lie beyond their buffer, as those of PTO IR do when it gives no addresses.
  bool unboundedScratch = false;
  /// Vector instructions do not insist that valid shapes agree. PTO IR is compiled without those
  /// assertions, and relies on it.
  bool looseShapes = false;

  IdVector<RegisterId, std::string> registers; ///< Their names, the special ones first.
  std::vector<Constant> constants;
  IdVector<GlobalId, Global> globals;
  IdVector<ViewId, ViewDecl> views;
  IdVector<TileId, TileDecl> tiles;
  IdVector<EventId, EventDecl> events;
  IdVector<FifoId, FifoDecl> fifos;
  IdVector<PrivateId, PrivateDecl> privates;

  IdVector<CodeIndex, Instruction> code;
  IdVector<KernelId, Kernel> kernels;
  std::vector<Function> functions;
  std::vector<Label> labels;
  std::vector<Variable> variables;
  std::vector<KernelId> launches; ///< Always explicit: the assembler fills in file order.

  std::vector<Expectation> expectations;
  std::vector<ExpectedFinding> expectedFindings;
  std::vector<Code> allowed;

  SourceMap sources;

  /// An empty module that has the special registers.
  Module();

  const Profile &profile() const { return profileOf(arch); }
  Product product() const { return {arch, card}; }
  void setProduct(Product product) { std::tie(arch, card) = std::tie(product.arch, product.card); }
  int64_t capacity(Space space) const;
  /// Whether any launch has this mode.
  bool launchesUnder(SyncMode mode) const;
  std::optional<GlobalId> findGlobal(llvm::StringRef name) const;
  /// The object that holds the address, or ends just before it.
  std::optional<PrivateId> privateAt(int64_t address) const;

  /// The element type of an operand of `instruction`; `U8` for a pointer with no type suffix.
  ElementType typeOf(const TensorRef &tensor, const Instruction &instruction) const;
  /// The pipe that does the instruction's work.
  Pipe pipeOf(const Instruction &instruction) const;
};

} // namespace ptovm
