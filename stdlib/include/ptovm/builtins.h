// What the vendor's compiler has built in. The driver includes this before the user's file.
#pragma once

#include "cache.h"
#include "core.h"
#include "cross_core.h"
#include "element_types.h"
#include "modes.h"
#include "pipes.h"
#include "print.h"
#include "qualifiers.h"
#include "register_code.h"
#include "scalar_math.h"
