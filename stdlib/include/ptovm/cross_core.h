// Signals between cores.
#pragma once

#include "pipes.h"
