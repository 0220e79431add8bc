# Each folder uses only those named before it.
ptovm_library(ptovm_interp
  FOLDERS state kernels semantics engine schedule check io run explore debug
  LINKS ptovm_isa Threads::Threads)
