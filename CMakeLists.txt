cmake_minimum_required(VERSION 3.25)
project(ptovm VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Assembler and multi-core interpreter for a PTO/Ascend-like instruction set")

option(PTOVM_BUILD_TESTS "Build the test suite" ${PROJECT_IS_TOP_LEVEL})
option(PTOVM_WARNINGS_AS_ERRORS "Stop the build at a compiler warning" ${PROJECT_IS_TOP_LEVEL})
option(PTOVM_BUILD_LIBRARY "Build the C++ API, as a shared library" ON)
option(PTOVM_QUICK_REBUILDS "Compile each folder apart, which makes a clean build slower" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
if(NOT DEFINED CMAKE_UNITY_BUILD)
  set(CMAKE_UNITY_BUILD ON)
endif()
if(PTOVM_BUILD_LIBRARY)
  # With every symbol hidden, position-independent code costs the executable nothing.
  set(CMAKE_POSITION_INDEPENDENT_CODE ON)
  set(CMAKE_CXX_VISIBILITY_PRESET hidden)
  set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
endif()
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(GNUInstallDirs)
include(tools/cmake/Dependencies.cmake)
include(tools/cmake/Targets.cmake)

add_subdirectory(isa)
add_subdirectory(assembler)
add_subdirectory(interp)
add_subdirectory(tools)

if(PROJECT_IS_TOP_LEVEL)
  include(tools/cmake/Install.cmake)
endif()

if(PTOVM_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
