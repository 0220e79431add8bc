// Ascend C.
#pragma once

#include "ptovm/ascendc/arithmetic.h"
#include "ptovm/ascendc/cache.h"
#include "ptovm/ascendc/cast.h"
#include "ptovm/ascendc/copy_layout.h"
#include "ptovm/ascendc/cores.h"
#include "ptovm/ascendc/debug.h"
#include "ptovm/ascendc/fixpipe.h"
#include "ptovm/ascendc/load_image.h"
#include "ptovm/ascendc/reduce.h"
#include "ptovm/ascendc/select.h"
#include "ptovm/ascendc/sort.h"
#include "ptovm/ascendc/tensor_list.h"
#include "ptovm/ascendc/tiling.h"
