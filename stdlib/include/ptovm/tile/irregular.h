// Sorts, gathers, quantisation and other irregular instructions.
#pragma once

#include "toolkit.h"
