"""Uses two libraries of kernels through ctypes, which must share one device."""

import ctypes
import sys

first, second = (ctypes.CDLL(path) for path in sys.argv[1:])
values = (ctypes.c_float * 3)()
size = ctypes.c_size_t(ctypes.sizeof(values))
pointer = ctypes.c_void_p()
DEVICE_TO_HOST = 2
assert first.aclrtMalloc(ctypes.byref(pointer), size, 0) == 0
second.launchRamp(pointer, 3)
assert first.aclrtMemcpy(values, size, pointer, size, DEVICE_TO_HOST) == 0
print(*values)
