// The tile API.
#pragma once

#include "../ptovm/tile/comm.h"
#include "../ptovm/tile/convert.h"
#include "../ptovm/tile/cube.h"
#include "../ptovm/tile/fifo.h"
#include "../ptovm/tile/indexed.h"
#include "../ptovm/tile/irregular.h"
#include "../ptovm/tile/load_store.h"
#include "../ptovm/tile/manual_fifo.h"
#include "../ptovm/tile/move.h"
#include "../ptovm/tile/raw_cube.h"
#include "../ptovm/tile/raw_fixpipe.h"
#include "../ptovm/tile/rearrange.h"
#include "../ptovm/tile/vector.h"
#include "../ptovm/tile/vector_mask.h"
