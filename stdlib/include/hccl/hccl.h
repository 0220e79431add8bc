#include "hccl_comm.h"
