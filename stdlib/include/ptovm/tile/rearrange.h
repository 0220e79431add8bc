// Transposing, joining and padding tiles.
#pragma once

#include "toolkit.h"
