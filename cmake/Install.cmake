# Installs the headers, the command, and the files by which CMake finds the libraries, which Libraries.cmake
# installs. Nothing installed names the prefix, so the tree can be moved.
include(CMakePackageConfigHelpers)

install(DIRECTORY ${PROJECT_SOURCE_DIR}/lib/include/ TYPE INCLUDE)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE TYPE DOC)

if(TARGET clrecur_command)
  clrecur_set_install_rpath(clrecur_command ${CMAKE_INSTALL_FULL_BINDIR})
  install(TARGETS clrecur_command)
endif()

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/clrecur)
install(EXPORT clrecur NAMESPACE clrecur:: FILE clrecurTargets.cmake DESTINATION ${package_dir})
configure_package_config_file(${PROJECT_SOURCE_DIR}/cmake/clrecurConfig.cmake.in clrecurConfig.cmake
  INSTALL_DESTINATION ${package_dir} NO_SET_AND_CHECK_MACRO)
write_basic_package_version_file(clrecurConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/clrecurConfig.cmake
  ${CMAKE_CURRENT_BINARY_DIR}/clrecurConfigVersion.cmake DESTINATION ${package_dir})
