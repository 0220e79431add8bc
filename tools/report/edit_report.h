// What `fix` and `trim` say at their end.
#pragma once

#include "tools/fix/fix_file.h"
#include "tools/report/edit_output.h"
#include "tools/trim/trim_file.h"

namespace ptovm {

void reportEdit(const Console &console, const EditOutput &output, const FixedFile &result);
void reportEdit(const Console &console, const EditOutput &output, const TrimmedFile &result);

} // namespace ptovm
