// What must be known of a file before any of its code is lowered.
#pragma once

#include "assembler/pto/syntax/op.h"
#include "isa/table/card.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringSet.h>

#include <array>

namespace ptovm::ir {

struct KindSet {
  bool cube = false;
  bool vector = false;

  void add(CoreKind kind) { (kind == CoreKind::Cube ? cube : vector) = true; }
  void add(KindSet other) { *this = {cube || other.cube, vector || other.vector}; }
  bool empty() const { return !cube && !vector; }
};

/// What a function does, itself or through its calls.
struct Traits {
  bool hasPipeFlags = false;
  bool hasHandWrittenBarriers = false; ///< Any but those on all pipes, which PyPTO emits.
  bool givesAddresses = false;
  KindSet named;  ///< By sections, and by the kinds of the functions called.
  KindSet needed; ///< By tiles and pipes.
  /// By `CoreKind`: an op that only the other kind of core could run.
  std::array<const Op *, 2> foreignOps{};
};

struct Function {
  const Op *op = nullptr;
  llvm::StringRef name;
  std::optional<CoreKind> ownKind;
  std::optional<CoreKind> moduleKind;
  bool isPrivate = false;
  bool isMarkedEntry = false;
  bool isCalled = false;
  Traits traits;
  std::vector<llvm::StringRef> callees;
  /// The values whose address or valid region some op may change.
  llvm::StringSet<> changedTiles;

  /// A private function that is called is only inlined.
  bool isKernel() const { return !isPrivate || !isCalled; }
  std::optional<CoreKind> kind() const { return ownKind ? ownKind : moduleKind; }
  /// An op that the declared kind of core cannot run, so that a unified core must; usually null.
  const Op *contradiction() const;
  /// A section for each.
  std::vector<CoreKind> coreKinds() const;
};

struct ReservedBuffer {
  const Op *op = nullptr;
  std::string key; ///< Its function and its name.
  Space space{};
  int64_t base = 0;
  int64_t bytes = 0;
};

class Outline {
public:
  explicit Outline(const File &file);

  /// Those with a body, in file order.
  const std::vector<Function> &functions() const { return functions_; }
  const Function *findFunction(llvm::StringRef name) const;
  bool isDeclared(llvm::StringRef name) const { return declared_.contains(name); }
  /// Null if several functions, or none, could be meant.
  const Function *obviousEntry() const;
  /// Null if the file names no architecture.
  std::optional<Product> product() const { return product_; }

  const ReservedBuffer *findBuffer(llvm::StringRef function, llvm::StringRef name) const;
  /// Whether the tiles that some function pops from the pipe of this id hold `ui8`.
  bool popsUnsigned(int64_t id) const { return llvm::is_contained(unsignedPipes_, id); }
  /// Where the reserved buffers of a space end.
  int64_t reservedEnd(Space space) const { return reservedEnd_[indexOf(space)]; }

private:
  void collect(const std::vector<Op> &ops, std::optional<CoreKind> kind);
  void readArchitecture(const Op &owner);
  void addFunction(const Op &op, std::optional<CoreKind> moduleKind);
  void survey(Function &function, const Op &op);
  void reserve(const Function &function, const Op &op);
  void inheritTraits(Function &function, std::vector<bool> &visited, unsigned depth);

  std::vector<Function> functions_;
  llvm::StringMap<size_t> positions_;
  llvm::StringSet<> declared_;
  llvm::StringMap<ReservedBuffer> buffers_;
  std::array<int64_t, spaceCount> reservedEnd_{};
  std::vector<int64_t> unsignedPipes_;
  std::optional<Product> product_;
};

/// The pipe that an attribute names, directly (`PIPE_V`) or by a kind of op (`TLOAD`).
std::optional<Pipe> findPipe(const Attr &attribute);

bool isCall(const Op &op);

} // namespace ptovm::ir
