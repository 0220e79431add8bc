#include "assembler/assemble.h"
