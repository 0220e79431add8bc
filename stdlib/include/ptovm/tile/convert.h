// Conversion between element types.
#pragma once

#include "toolkit.h"
