// Many kernels include this without using the Matmul class, which is refused where it is named.
#pragma once

#include "../kernel_operator.h"

namespace matmul {}
