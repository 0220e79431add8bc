// Gathers from GM and scatters to it.
#pragma once

#include "toolkit.h"
