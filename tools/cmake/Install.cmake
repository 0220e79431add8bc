# What `cmake --install` and CPack deliver. Nothing in it depends on the prefix.
install(TARGETS ptovm)
install(TARGETS ptovm_acl LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/ptovm)
install(DIRECTORY stdlib programs DESTINATION ${CMAKE_INSTALL_DATADIR}/ptovm)
# The examples of `ptovm isa`; a name with a hyphen is a further case.
install(DIRECTORY tests/golden/isa DESTINATION ${CMAKE_INSTALL_DATADIR}/ptovm
  FILES_MATCHING REGEX "/[a-z0-9_]+\\.pto$")
install(FILES README.md CHANGELOG.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)

function(ptovm_install_generated what name destination)
  set(file ${PROJECT_BINARY_DIR}/${name})
  install(CODE "execute_process(COMMAND \"$<TARGET_FILE:ptovm>\" generate ${what} -o \"${file}\"
                                COMMAND_ERROR_IS_FATAL ANY)")
  install(FILES ${file} DESTINATION ${destination} ${ARGN})
endfunction()
ptovm_install_generated(man ptovm.1 ${CMAKE_INSTALL_MANDIR}/man1)
ptovm_install_generated(bash ptovm.bash ${CMAKE_INSTALL_DATADIR}/bash-completion/completions
  RENAME ptovm)
ptovm_install_generated(textmate pto.tmLanguage.json ${CMAKE_INSTALL_DATADIR}/ptovm)

if(PTOVM_BUILD_LIBRARY)
  set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/ptovm)
  install(TARGETS ptovm_api EXPORT ptovm FILE_SET HEADERS
    INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(EXPORT ptovm NAMESPACE ptovm:: FILE ptovmConfig.cmake DESTINATION ${package_folder})
  include(CMakePackageConfigHelpers)
  write_basic_package_version_file(${PROJECT_BINARY_DIR}/ptovmConfigVersion.cmake
    COMPATIBILITY SameMinorVersion)
  install(FILES ${PROJECT_BINARY_DIR}/ptovmConfigVersion.cmake DESTINATION ${package_folder})
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The ptovm project")
set(CPACK_PACKAGE_DESCRIPTION
  "Runs kernels on a simulated multi-core machine and reports missing synchronisation.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS clang-19)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ${PTOVM_BUILD_LIBRARY})
include(CPack)
