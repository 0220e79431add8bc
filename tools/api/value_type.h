// Which C++ types may carry a tensor's elements. A misfit is a `Fault` with `Code::Input`.
#pragma once

#include "isa/module/module.h"
#include "tools/api/ptovm/ptovm.h"

namespace ptovm {

void checkInputType(api::ValueType type, const Global &tensor);
void checkReadType(api::ValueType type, const Global &tensor);
/// For a tensor of a device, which has only the type of its `first` values.
void checkDeviceReadType(api::ValueType type, const api::Values &first);

} // namespace ptovm
