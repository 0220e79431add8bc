# Every command, as a library that tests drive in their own process.
ptovm_library(ptovm_tools FOLDERS cli golden repl LINKS ptovm_assembler ptovm_interp)
target_link_libraries(ptovm_tools PRIVATE CLI11::CLI11)

file(RELATIVE_PATH stdlib_when_installed
  ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/ptovm/stdlib)
file(RELATIVE_PATH stdlib_when_built ${CMAKE_RUNTIME_OUTPUT_DIRECTORY} ${PROJECT_SOURCE_DIR}/stdlib)
set_property(SOURCE cli/standard_library.cpp PROPERTY COMPILE_DEFINITIONS
  PTOVM_STDLIB_WHEN_INSTALLED="${stdlib_when_installed}"
  PTOVM_STDLIB_WHEN_BUILT="${stdlib_when_built}"
  PTOVM_STDLIB_SOURCE="${PROJECT_SOURCE_DIR}/stdlib")
set_property(SOURCE cli/command_line.cpp PROPERTY COMPILE_DEFINITIONS
  PTOVM_VERSION="${PROJECT_VERSION}" PTOVM_DESCRIPTION="${PROJECT_DESCRIPTION}")
