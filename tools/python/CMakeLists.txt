# The package, which can be imported from build/python.
set(package ${PROJECT_BINARY_DIR}/python/ptovm)

Python_add_library(ptovm_python MODULE WITH_SOABI commands.cpp module.cpp presence.cpp)
ptovm_configure_target(ptovm_python)
target_compile_definitions(ptovm_python PRIVATE PTOVM_VERSION="${PROJECT_VERSION}")
target_link_libraries(ptovm_python PRIVATE ptovm_session pybind11::headers)
target_link_options(ptovm_python PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map
  LINKER:--gc-sections LINKER:--as-needed)
# It only passes calls on, and optimising pybind11's templates would double its build time.
target_compile_options(ptovm_python PRIVATE -O1)
set_target_properties(ptovm_python PROPERTIES
  OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${package})

file(GLOB modules CONFIGURE_DEPENDS ptovm/*.py ptovm/*.pyi ptovm/py.typed)
foreach(module IN LISTS modules)
  cmake_path(GET module FILENAME name)
  add_custom_command(OUTPUT ${package}/${name} DEPENDS ${module}
    COMMAND ${CMAKE_COMMAND} -E copy ${module} ${package}/${name})
  target_sources(ptovm_python PRIVATE ${package}/${name})
endforeach()

# pip may put the package anywhere, so it has a standard library of its own.
if(SKBUILD)
  install(TARGETS ptovm_python DESTINATION ${SKBUILD_PLATLIB_DIR}/ptovm)
  install(FILES ${modules} DESTINATION ${SKBUILD_PLATLIB_DIR}/ptovm)
  install(DIRECTORY ${PROJECT_SOURCE_DIR}/stdlib DESTINATION ${SKBUILD_PLATLIB_DIR}/ptovm)
endif()
