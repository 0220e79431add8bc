# The two front ends, text and pto, meet only in builder.
ptovm_library(ptovm_assembler FOLDERS builder text pto cxx link LINKS ptovm_isa)
target_sources(ptovm_assembler PRIVATE assemble.cpp spelling_of.cpp)
