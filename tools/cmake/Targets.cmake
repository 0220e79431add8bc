# The settings that every C++ target of the project shares.
function(ptovm_configure_target target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
  target_include_directories(${target} SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
  # A contracted multiply-add would make results depend on the host.
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wconversion -Wsign-conversion -Wno-missing-field-initializers
    $<$<BOOL:${PTOVM_WARNINGS_AS_ERRORS}>:-Werror>
    -ffp-contract=off -ffunction-sections -fdata-sections)
  # Clang 19 blames callers of std::stable_sort for a deprecated call inside GCC 12's library.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>)
  # LLVM 19 includes <ciso646>, which GCC 15 answers with a #warning.
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 15)
    target_compile_options(${target} PRIVATE -Wno-cpp)
  endif()
endfunction()

# Adds the .cpp files under each of the named folders to a target. A unity build compiles each
# folder as one file, since most of the time goes into headers.
function(ptovm_add_folders target)
  foreach(folder IN LISTS ARGN)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/*.cpp)
    target_sources(${target} PRIVATE ${sources})
    foreach(source IN LISTS sources)
      cmake_path(GET source PARENT_PATH parent)
      cmake_path(GET parent FILENAME group)
      set_property(SOURCE ${source} PROPERTY UNITY_GROUP ${group})
    endforeach()
  endforeach()
  set_property(TARGET ${target} PROPERTY UNITY_BUILD_MODE GROUP)
endfunction()

# Makes one unity file of several folders, which then parse and instantiate their headers once.
function(ptovm_unite group)
  if(NOT PTOVM_QUICK_REBUILDS)
    list(TRANSFORM ARGN APPEND /*.cpp OUTPUT_VARIABLE patterns)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
    set_property(SOURCE ${sources} PROPERTY UNITY_GROUP ${group})
  endif()
endfunction()

# ptovm_library(NAME FOLDERS folder... [LINKS target...])
function(ptovm_library name)
  cmake_parse_arguments(arg "" "" "FOLDERS;LINKS" ${ARGN})
  add_library(${name} STATIC)
  ptovm_configure_target(${name})
  ptovm_add_folders(${name} ${arg_FOLDERS})
  target_link_libraries(${name} PUBLIC ${arg_LINKS})
endfunction()

# ptovm_executable(NAME FOLDERS folder... [LINKS target...])
function(ptovm_executable name)
  cmake_parse_arguments(arg "" "" "FOLDERS;LINKS" ${ARGN})
  add_executable(${name})
  ptovm_configure_target(${name})
  ptovm_add_folders(${name} ${arg_FOLDERS})
  target_link_libraries(${name} PRIVATE ${arg_LINKS})
  target_link_options(${name} PRIVATE -Wl,--gc-sections -Wl,--as-needed)
endfunction()
