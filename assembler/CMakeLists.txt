# The three front ends meet only in builder.
ptovm_library(ptovm_assembler FOLDERS builder text pto cxx link LINKS ptovm_isa)
target_sources(ptovm_assembler PRIVATE assemble.cpp spelling_of.cpp)
target_link_libraries(ptovm_assembler PRIVATE LLVMBitReader LLVMBitWriter LLVMScalarOpts)
ptovm_unite(assembler ${CMAKE_CURRENT_SOURCE_DIR})

# The headers of LLVM's IR are slow to parse, so all that uses them is one file of a unity build.
file(GLOB ir_users CONFIGURE_DEPENDS cxx/*.cpp cxx/ir/*.cpp cxx/lower/*.cpp)
set_property(SOURCE ${ir_users} PROPERTY UNITY_GROUP llvm_ir)
