# A conda environment's compiler cannot mix its own libraries with the system's.
set(ptovm_conda "$ENV{CONDA_PREFIX}")
if(ptovm_conda)
  cmake_path(IS_PREFIX ptovm_conda "${CMAKE_CXX_COMPILER}" ptovm_in_conda)
endif()
if(ptovm_in_conda)
  list(APPEND CMAKE_PREFIX_PATH ${ptovm_conda})
  set(CMAKE_FIND_USE_CMAKE_SYSTEM_PATH OFF)
endif()

find_package(LLVM 19.1 REQUIRED CONFIG HINTS /usr/lib/llvm-19)
find_package(CLI11 REQUIRED CONFIG)
find_package(nlohmann_json REQUIRED CONFIG)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)

# zlib's minizip, or minizip-ng with the same interface. It has no CMake package in Debian.
find_path(PTOVM_MINIZIP_INCLUDE minizip/unzip.h REQUIRED)
find_library(PTOVM_MINIZIP minizip REQUIRED)
add_library(ptovm_minizip INTERFACE)
target_include_directories(ptovm_minizip SYSTEM INTERFACE ${PTOVM_MINIZIP_INCLUDE})
target_link_libraries(ptovm_minizip INTERFACE ${PTOVM_MINIZIP} ZLIB::ZLIB)

# LLVM's line editor uses libedit. Loading that and its own libraries would add about a millisecond
# to the start of every command, so they are linked statically where the system has them.
set(ptovm_static_editor "")
foreach(name IN ITEMS edit tinfo bsd md)
  find_library(PTOVM_STATIC_${name} lib${name}.a)
  list(APPEND ptovm_static_editor ${PTOVM_STATIC_${name}})
endforeach()
if(LLVM_ENABLE_LIBEDIT AND NOT ptovm_static_editor MATCHES NOTFOUND)
  set_property(TARGET LLVMLineEditor PROPERTY
    INTERFACE_LINK_LIBRARIES ${ptovm_static_editor} LLVMSupport)
endif()

# The Python package is built wherever it can be, and pip insists on it.
if(PROJECT_IS_TOP_LEVEL AND PTOVM_BUILD_LIBRARY)
  if(SKBUILD)
    set(ptovm_python_need REQUIRED)
  endif()
  find_package(Python 3.10 ${ptovm_python_need} COMPONENTS Interpreter Development.Module)
  if(Python_FOUND)
    find_package(pybind11 2.10 ${ptovm_python_need} CONFIG)
  endif()
  set(PTOVM_BUILD_PYTHON ${pybind11_FOUND})
endif()
