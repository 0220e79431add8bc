find_package(doctest REQUIRED CONFIG)

ptovm_library(ptovm_fuzz_targets FOLDERS fuzz/targets LINKS ptovm_tools)
if(CMAKE_CXX_FLAGS MATCHES "fuzzer-no-link")
  ptovm_executable(ptovm_fuzz LINKS ptovm_fuzz_targets)
  target_sources(ptovm_fuzz PRIVATE fuzz/main.cpp)
  target_link_options(ptovm_fuzz PRIVATE -fsanitize=fuzzer)
endif()

ptovm_executable(ptovm_unit_tests FOLDERS unit
  LINKS ptovm_fuzz_targets ptovm_tools ptovm_api doctest::doctest)
set_source_files_properties(unit/main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
set_source_files_properties(unit/support/paths.cpp PROPERTIES
  COMPILE_DEFINITIONS PTOVM_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

# One entry for each file of unit tests, so that ctest can run them side by side.
file(GLOB_RECURSE unit_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} unit/*_test.cpp)
foreach(file IN LISTS unit_files)
  string(REGEX REPLACE "_test\\.cpp$" "" name ${file})
  add_test(NAME ${name} COMMAND ptovm_unit_tests --source-file=*/${file})
  set_tests_properties(${name} PROPERTIES FAIL_REGULAR_EXPRESSION "test cases: +0 ")
endforeach()
if(NOT LLVM_ENABLE_LIBEDIT)
  set_tests_properties(unit/repl/terminal PROPERTIES DISABLED TRUE)
endif()

foreach(folder tests/golden tests/litmus programs)
  add_test(NAME ${folder} COMMAND ptovm test ${folder} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endforeach()

add_test(NAME process COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/process/process.sh $<TARGET_FILE:ptovm>)
add_test(NAME host COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/host/host.sh $<TARGET_FILE:ptovm>)
# A sanitizer reserves terabytes of addresses, so it cannot start under a cap.
if(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  add_test(NAME process/limits
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/process/limits.sh $<TARGET_FILE:ptovm>)
endif()

# The first python3 on PATH need not be the one that has NumPy.
function(ptovm_has_numpy result python)
  execute_process(COMMAND ${python} -c "import numpy" RESULT_VARIABLE status OUTPUT_QUIET ERROR_QUIET)
  if(NOT status EQUAL 0)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()
find_program(PTOVM_PYTHON_WITH_NUMPY python3 VALIDATOR ptovm_has_numpy)
add_test(NAME process/manual COMMAND ${PTOVM_PYTHON_WITH_NUMPY}
  ${CMAKE_CURRENT_SOURCE_DIR}/process/manual.py $<TARGET_FILE:ptovm>)

add_test(NAME process/cxx-files COMMAND ${PTOVM_PYTHON_WITH_NUMPY}
  ${CMAKE_CURRENT_SOURCE_DIR}/process/cxx_files.py $<TARGET_FILE:ptovm>)
foreach(folder programs/cpp ../shared/cpp tests/ascendc/vector tests/ascendc/transfers
    tests/ascendc/cube)
  string(REGEX REPLACE "\\.\\./|tests/" "" name process/${folder})
  add_test(NAME ${name} COMMAND ${PTOVM_PYTHON_WITH_NUMPY}
    ${CMAKE_CURRENT_SOURCE_DIR}/process/kernel_cases.py $<TARGET_FILE:ptovm> ${PROJECT_SOURCE_DIR}/${folder})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()
add_test(NAME timing/l2-hints COMMAND ${PTOVM_PYTHON_WITH_NUMPY}
  ${CMAKE_CURRENT_SOURCE_DIR}/process/l2_hints.py $<TARGET_FILE:ptovm>)
add_test(NAME timing/accuracy COMMAND ${PTOVM_PYTHON_WITH_NUMPY}
  ${PROJECT_SOURCE_DIR}/tools/bench/accuracy.py --ptovm $<TARGET_FILE:ptovm>)
set_tests_properties(timing/accuracy PROPERTIES SKIP_RETURN_CODE 77)
foreach(script mistakes listed_calls)
  add_test(NAME ascendc/${script} COMMAND ${PTOVM_PYTHON_WITH_NUMPY} -B
    ${CMAKE_CURRENT_SOURCE_DIR}/ascendc/${script}.py $<TARGET_FILE:ptovm>)
endforeach()
foreach(script stripped generated)
  add_test(NAME overlap/${script} COMMAND ${PTOVM_PYTHON_WITH_NUMPY}
    ${CMAKE_CURRENT_SOURCE_DIR}/overlap/${script}.py $<TARGET_FILE:ptovm>)
endforeach()
foreach(script added_barriers marked_cases generated files)
  add_test(NAME trim/${script} COMMAND ${PTOVM_PYTHON_WITH_NUMPY} -B
    ${CMAKE_CURRENT_SOURCE_DIR}/trim/${script}.py $<TARGET_FILE:ptovm>)
endforeach()
add_test(NAME cxx/differential COMMAND ${PTOVM_PYTHON_WITH_NUMPY} -B
  ${CMAKE_CURRENT_SOURCE_DIR}/cxx/differential.py $<TARGET_FILE:ptovm>)
add_test(NAME cxx/bad_input COMMAND ${PTOVM_PYTHON_WITH_NUMPY}
  ${CMAKE_CURRENT_SOURCE_DIR}/cxx/bad_input.py $<TARGET_FILE:ptovm>)

if(PTOVM_BUILD_PYTHON)
  foreach(folder tests/python programs/python)
    add_test(NAME ${folder} COMMAND Python::Interpreter -m pytest ${PROJECT_SOURCE_DIR}/${folder})
    set_property(TEST ${folder} PROPERTY ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/python
      PYTHONDONTWRITEBYTECODE=1 PTOVM=$<TARGET_FILE:ptovm>)
  endforeach()
endif()

if(PROJECT_IS_TOP_LEVEL AND PTOVM_BUILD_LIBRARY)
  add_test(NAME package
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/package/install.sh ${PROJECT_BINARY_DIR})
endif()
