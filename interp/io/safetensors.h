// The .safetensors format: the length of a header, the header as JSON, and the arrays' bytes.
#pragma once

#include "interp/io/tensor_archive.h"

namespace ptovm {

ArchiveMembers readSafetensors(const SharedContents &contents);
void writeSafetensors(llvm::raw_ostream &out, const SavedArrays &arrays);

} // namespace ptovm
