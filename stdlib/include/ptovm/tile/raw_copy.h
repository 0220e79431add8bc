// The compiler's own copies and fills.
#pragma once

#include "toolkit.h"
