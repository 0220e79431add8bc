find_package(LLVM 19.1 REQUIRED CONFIG HINTS /usr/lib/llvm-19)
find_package(CLI11 REQUIRED CONFIG)
find_package(nlohmann_json REQUIRED CONFIG)
find_package(Threads REQUIRED)

# LLVM's line editor uses libedit. Loading that and its own libraries would add about a millisecond
# to the start of every command, so they are linked statically where the system has them.
set(ptovm_static_editor "")
foreach(name IN ITEMS edit tinfo bsd md)
  find_library(PTOVM_STATIC_${name} lib${name}.a)
  list(APPEND ptovm_static_editor ${PTOVM_STATIC_${name}})
endforeach()
if(NOT ptovm_static_editor MATCHES NOTFOUND)
  set_property(TARGET LLVMLineEditor PROPERTY
    INTERFACE_LINK_LIBRARIES ${ptovm_static_editor} LLVMSupport)
endif()
