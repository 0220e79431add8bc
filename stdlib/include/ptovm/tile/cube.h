// The cube's instructions.
#pragma once

#include "toolkit.h"
