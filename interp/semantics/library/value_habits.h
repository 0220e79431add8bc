// Rules whose breach depends on the data. The instruction's function calls them with what it read.
#pragma once

#include "interp/kernels/block.h"
#include "interp/semantics/execution.h"

namespace ptovm {

/// For `tcmps`, whose scalar is `s`.
void judgeShortComparison(Execution &execution, const BlockIn &a, Extent domain, Scalar s);

/// For `tcolargmax` and `tcolargmin`, whose result is `indices`.
void judgeColumnIndices(Execution &execution, const BlockIn &a, Extent domain,
                        const BlockIn &indices);

/// For one row of `tconcat` with index tiles.
void judgeConcatLengths(Execution &execution, int64_t row, int64_t first, int64_t second);

/// The part of a source that `tfillpad` copies, given the valid part `kept`.
Extent copiedByFillPad(Execution &execution, Extent kept);

} // namespace ptovm
