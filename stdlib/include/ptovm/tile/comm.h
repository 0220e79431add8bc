// Instructions between devices.
#pragma once

#include "toolkit.h"
