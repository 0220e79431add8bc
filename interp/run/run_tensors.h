// The tensors that go into a run, and those that come out of it.
#pragma once

#include "interp/state/address.h"
#include "interp/state/tensor_source.h"

namespace ptovm {

struct TensorInput {
  GlobalId tensor{};
  std::optional<RankId> rank; ///< Empty for every rank.
  std::shared_ptr<const TensorSource> source;
  std::string name = "the input";   ///< For messages.
  std::vector<int64_t> shape;       ///< Empty if it has only a length.
  bool isBlank = false;             ///< A host program's allocation that nothing has written yet.
  std::vector<ByteRange> unwritten; ///< What no earlier launch has defined, in ascending order.
};

/// A part of GM that somebody looks at when the run has ended.
struct TensorResult {
  /// A caller gets every tensor `Returned`, or `Kept` on a device, so that says nothing about what
  /// the program ought to write.
  enum class Use : uint8_t { Saved, Compared, Shown, Expected, Returned, Kept };

  static TensorResult whole(Buffer buffer, Use use) {
    return {{buffer.tensor(), {}, Value::ofInteger(static_cast<int64_t>(buffer.rank()))}, use};
  }
  /// The copy of the tensor in which it lies.
  Buffer buffer() const {
    return {static_cast<RankId>(operand.rank.value_or(Value{}).constant.integer()),
            std::get<GlobalId>(operand.base)};
  }

  TensorRef operand; ///< A global with constant subscripts.
  Use use{};
};

} // namespace ptovm
