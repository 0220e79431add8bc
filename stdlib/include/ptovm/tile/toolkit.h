// All that the wrapper of an instruction needs.
#pragma once

#include "binding.h"
#include "matrix_shape.h"

namespace ptovm_kit {

/// A template parameter `IfEvents<Events...> = 0` keeps an overload from taking further operands
/// for events.
template <typename... Events>
using IfEvents = std::enable_if_t<pto::all_events_v<Events...>, int>;

template <typename T>
using IfTile = std::enable_if_t<pto::is_tile_data_v<std::remove_cv_t<T>>, int>;

} // namespace ptovm_kit
