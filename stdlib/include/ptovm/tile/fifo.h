// FIFOs between the cube and vector cores of a block.
#pragma once

#include "toolkit.h"
