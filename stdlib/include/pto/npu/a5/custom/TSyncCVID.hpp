#include <pto/pto-inst.hpp>
#include <ptovm/tile/block_sync.h>
