# Every command, as a library that tests drive in their own process.
ptovm_library(ptovm_tools FOLDERS cli golden manual repl LINKS ptovm_assembler ptovm_interp)
target_link_libraries(ptovm_tools PRIVATE CLI11::CLI11)

file(RELATIVE_PATH data_from_binary
  ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/ptovm)
file(RELATIVE_PATH checkout_from_binary ${CMAKE_RUNTIME_OUTPUT_DIRECTORY} ${PROJECT_SOURCE_DIR})
set_property(SOURCE cli/data_folders.cpp PROPERTY COMPILE_DEFINITIONS
  PTOVM_DATA_FROM_BINARY="${data_from_binary}"
  PTOVM_CHECKOUT_FROM_BINARY="${checkout_from_binary}"
  PTOVM_CHECKOUT="${PROJECT_SOURCE_DIR}")
set_property(SOURCE cli/command_line.cpp PROPERTY COMPILE_DEFINITIONS
  PTOVM_VERSION="${PROJECT_VERSION}" PTOVM_DESCRIPTION="${PROJECT_DESCRIPTION}")

ptovm_executable(ptovm LINKS ptovm_tools)
target_sources(ptovm PRIVATE main.cpp)
set_target_properties(ptovm PROPERTIES EXCLUDE_FROM_ALL ON)

add_custom_target(ptovm_docs
  COMMAND ptovm generate instructions -o ${PROJECT_SOURCE_DIR}/docs/instructions.md
  COMMENT "Writing docs/instructions.md")
