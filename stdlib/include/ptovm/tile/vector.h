// Vector arithmetic.
#pragma once

#include "toolkit.h"
