// Moves between tiles.
#pragma once

#include "toolkit.h"
