# The Python package. Besides a wheel, a plain build leaves it importable with PYTHONPATH=<build>/python.
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_hint OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
find_package(nanobind CONFIG REQUIRED HINTS ${nanobind_hint} NO_CMAKE_FIND_ROOT_PATH)

clrecur_sources(python_sources src)
if(SKBUILD_SABI_COMPONENT)
  # One module for every Python from 3.10 on. What differs between them is in the package nanobind-backend.
  nanobind_add_module(clrecur_python BACKEND_MODULE nanobind_backend ${python_sources})
else()
  nanobind_add_module(clrecur_python NB_STATIC ${python_sources})
endif()
clrecur_target_defaults(clrecur_python)
# Warnings about nanobind's headers are not ours to fix.
target_include_directories(clrecur_python SYSTEM PRIVATE ${NB_DIR}/include)
target_link_libraries(clrecur_python PRIVATE clrecur clrecur_io fmt::fmt)

set(package ${PROJECT_BINARY_DIR}/python/clrecur)
set_target_properties(clrecur_python PROPERTIES
  OUTPUT_NAME _core
  LIBRARY_OUTPUT_DIRECTORY $<1:${package}>  # the expression keeps Visual Studio from adding a folder
  UNITY_BUILD ON)                           # nanobind's headers take most of the time

file(GLOB package_files CONFIGURE_DEPENDS clrecur/*.py clrecur/*.pyi clrecur/py.typed)
add_custom_target(clrecur_python_files
  COMMAND ${CMAKE_COMMAND} -E make_directory ${package}
  COMMAND ${CMAKE_COMMAND} -E copy_if_different ${package_files} ${package})
add_dependencies(clrecur_python clrecur_python_files)

if(SKBUILD)
  install(TARGETS clrecur_python LIBRARY DESTINATION clrecur COMPONENT python)
  if(CLRECUR_BUNDLE)
    file(GLOB nanobind_licence ${NB_DIR}-*.dist-info/licenses/LICENSE)
    install(FILES ${nanobind_licence} DESTINATION ${clrecur_licences} RENAME nanobind.txt COMPONENT python)
  endif()
  if(TARGET clrecur_command)
    # Among the environment's scripts, so that the command starts without Python.
    add_dependencies(clrecur_python clrecur_command)
    install(PROGRAMS $<TARGET_FILE:clrecur_command> DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT python)
  endif()
endif()
