// Transfers between GM and tiles.
#pragma once

#include "toolkit.h"
