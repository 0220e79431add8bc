# What the command line, the C++ API and the Python package share.
ptovm_library(ptovm_session FOLDERS support session fix trim report LINKS ptovm_assembler ptovm_interp)
target_link_libraries(ptovm_session PRIVATE CLI11::CLI11 ${CMAKE_DL_LIBS})
ptovm_unite(session support session fix report)

# Every command, as a library that tests drive in their own process.
ptovm_library(ptovm_tools FOLDERS manual repl golden host cli LINKS ptovm_session)
target_link_libraries(ptovm_tools PRIVATE LLVMLineEditor)
ptovm_unite(commands manual repl golden host cli)

file(RELATIVE_PATH data_from_binary
  ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/ptovm)
file(RELATIVE_PATH data_from_library
  ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_DATADIR}/ptovm)
file(RELATIVE_PATH runtime_from_binary
  ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/ptovm)
file(RELATIVE_PATH binary_from_runtime
  ${CMAKE_INSTALL_FULL_LIBDIR}/ptovm ${CMAKE_INSTALL_FULL_BINDIR})
file(RELATIVE_PATH checkout_from_binary ${CMAKE_RUNTIME_OUTPUT_DIRECTORY} ${PROJECT_SOURCE_DIR})
set_property(SOURCE session/data_folders.cpp PROPERTY COMPILE_DEFINITIONS
  PTOVM_DATA_FROM_BINARY="${data_from_binary}"
  PTOVM_DATA_FROM_LIBRARY="${data_from_library}"
  PTOVM_RUNTIME_FROM_BINARY="${runtime_from_binary}"
  PTOVM_CHECKOUT_FROM_BINARY="${checkout_from_binary}"
  PTOVM_CHECKOUT="${PROJECT_SOURCE_DIR}")
set_property(SOURCE cli/command_line.cpp PROPERTY COMPILE_DEFINITIONS
  PTOVM_VERSION="${PROJECT_VERSION}" PTOVM_DESCRIPTION="${PROJECT_DESCRIPTION}")

ptovm_executable(ptovm LINKS ptovm_tools)
target_sources(ptovm PRIVATE main.cpp)
# Loading shared libraries, and relocating LLVM's tables, take longer than running a small program.
target_link_options(ptovm PRIVATE -static-libstdc++ -static-libgcc -no-pie)
foreach(name IN ITEMS minizip z zstd)
  find_library(PTOVM_STATIC_${name} lib${name}.a)
  if(PTOVM_STATIC_${name})
    # Whole, since it is named before the libraries that use it.
    target_link_libraries(ptovm PRIVATE $<LINK_LIBRARY:WHOLE_ARCHIVE,${PTOVM_STATIC_${name}}>)
  endif()
endforeach()

# The acl runtime of host programs. It is shared so that all their libraries use one device.
add_library(ptovm_acl SHARED)
ptovm_configure_target(ptovm_acl)
ptovm_add_folders(ptovm_acl acl)
target_include_directories(ptovm_acl SYSTEM PRIVATE ${PROJECT_SOURCE_DIR}/stdlib/include)
target_compile_definitions(ptovm_acl PRIVATE PTOVM_BINARY_FROM_RUNTIME="${binary_from_runtime}")
# Users link it without a sanitizer's runtime, and its exit handler must outlive a dlclose.
target_compile_options(ptovm_acl PRIVATE -fno-sanitize=all)
target_link_options(ptovm_acl PRIVATE -fno-sanitize=all LINKER:-z,nodelete)
set_target_properties(ptovm_acl PROPERTIES
  CXX_VISIBILITY_PRESET hidden LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
add_dependencies(ptovm ptovm_acl)

add_custom_target(ptovm_docs
  COMMAND ptovm generate instructions -o ${PROJECT_SOURCE_DIR}/docs/instructions.md
  COMMAND ptovm generate cxx -o ${PROJECT_SOURCE_DIR}/stdlib/include/ptovm/tile/vector_generated.h
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/manual/ascendc_calls.py ${PROJECT_SOURCE_DIR}/docs/ascendc-calls.md
  COMMENT "Writing what is generated from the instruction table and the headers")

# The C++ API. As a shared library it hides LLVM, so its users may link another version.
if(PTOVM_BUILD_LIBRARY)
  add_library(ptovm_api SHARED)
  target_link_options(ptovm_api PRIVATE
    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/api/exports.map
    LINKER:--gc-sections LINKER:--as-needed)
else()
  add_library(ptovm_api STATIC)
endif()
add_library(ptovm::ptovm ALIAS ptovm_api)
ptovm_configure_target(ptovm_api)
target_sources(ptovm_api
  PRIVATE api/device.cpp api/program.cpp api/report.cpp api/settings.cpp api/value_type.cpp
  PUBLIC FILE_SET HEADERS BASE_DIRS api FILES api/ptovm/ptovm.h)
target_link_libraries(ptovm_api PRIVATE ptovm_session)
set_target_properties(ptovm_api PROPERTIES
  OUTPUT_NAME ptovm EXPORT_NAME ptovm INTERFACE_COMPILE_FEATURES cxx_std_17
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

if(PTOVM_BUILD_PYTHON)
  add_subdirectory(python)
endif()

# A project that fetches this one builds the command only if it asks for it.
if(NOT PROJECT_IS_TOP_LEVEL)
  set_target_properties(ptovm ptovm_acl ptovm_tools PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
