find_package(doctest REQUIRED CONFIG)

ptovm_executable(ptovm_unit_tests FOLDERS unit LINKS ptovm_tools doctest::doctest)
set_source_files_properties(unit/main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
set_source_files_properties(unit/support/paths.cpp PROPERTIES
  COMPILE_DEFINITIONS PTOVM_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
add_test(NAME unit COMMAND ptovm_unit_tests)
