// Access to the SYNC rows: the barriers, flags and scalar work inside the vendor's instructions.
#pragma once

#include "isa/table/attributes.h"
#include "isa/table/opcode.h"

namespace ptovm {

enum class LibraryPath : uint8_t {
#define PATH(id, phrase) id,
#include "isa/table/library_paths.def"
};

/// Which part of each of its operands a pass reaches.
enum class PassPart : uint8_t {
  Valid,
  FirstRow,
  LastRow,
  Padding, ///< What `tfillpad` writes last: all of the padding but that in or beside the first row.
};

struct InnerStep {
  enum class Kind : uint8_t {
    Work, ///< The instruction's function, which computes every value.
    /// Accesses that the library makes on the other side of a barrier or flag from the work. A pass
    /// changes no value, and only the checker sees what it touches.
    Pass,
    Barrier,
    Flag, ///< A set and its wait.
    /// The pipe goes on only after the scalar work so far, though no flag says so. The vendor calls
    /// such an instruction vector work, and its own tests order it with flags from v alone.
    Resume,
    Fence,
  };

  Kind kind = Kind::Work;
  Pipe pipe = Pipe::All; ///< For `Work`, `All` stands for the pipe of the instruction's row.
  Pipe to{};
  uint8_t id = 0;
  FenceDomain domain{};
  PassPart part = PassPart::Valid;
  llvm::StringRef reads; ///< Operand names, as is the next.
  llvm::StringRef writes;
};

struct SyncRow {
  std::vector<Opcode> opcodes;
  Libraries libraries{};
  LibraryPath path{};
  llvm::StringRef source;
  std::vector<InnerStep> steps;

  /// The row as a sentence, for one of its instructions.
  std::string statement(Opcode opcode) const;
};

/// Of those for its profile, an instruction follows the first whose path it takes.
llvm::ArrayRef<const SyncRow *> syncRowsOf(Opcode opcode);

/// A bit for each id of the flags between two pipes that the instruction may set itself.
unsigned innerFlagIdsOf(Opcode opcode, const Profile &profile, Pipe from, Pipe to);

} // namespace ptovm
