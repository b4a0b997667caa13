# The command.

clrecur_sources(command_sources clrecur clrecur/*)
add_executable(clrecur_command ${command_sources})
clrecur_target_defaults(clrecur_command)
set_target_properties(clrecur_command PROPERTIES OUTPUT_NAME clrecur)
# The command has no numerics, and builds much faster this way.
if(NOT MSVC)
  target_compile_options(clrecur_command PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)
endif()
target_include_directories(clrecur_command PRIVATE clrecur)
target_include_directories(clrecur_command SYSTEM PRIVATE ${CLRECUR_FAST_FLOAT_INCLUDE_DIR})
target_link_libraries(clrecur_command PRIVATE clrecur::clrecur clrecur::io clrecur::plot
  Boost::program_options fmt::fmt Threads::Threads ${CMAKE_DL_LIBS} $<$<PLATFORM_ID:Windows>:shlwapi>)

# Debian builds cpp-httplib as a library, whose flags pkg-config knows. Elsewhere it is one header.
find_package(PkgConfig QUIET)
if(PkgConfig_FOUND AND NOT CLRECUR_BUNDLE)
  pkg_check_modules(CLRECUR_HTTPLIB QUIET IMPORTED_TARGET cpp-httplib)
endif()
find_path(CLRECUR_HTTPLIB_INCLUDE_DIR httplib.h HINTS ${CLRECUR_HTTPLIB_INCLUDE_DIRS})
mark_as_advanced(CLRECUR_HTTPLIB_INCLUDE_DIR)
clrecur_optional(HTTPLIB "Serve the viewer, with cpp-httplib" httplib.h "${CLRECUR_HTTPLIB_INCLUDE_DIR}")
if(CLRECUR_WITH_HTTPLIB)
  clrecur_embed(page_files.cpp ${CMAKE_CURRENT_SOURCE_DIR}/clrecur/view/page view/server.hpp clrecur::cli::view::page_file)
  target_sources(clrecur_command PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/page_files.cpp)
  target_compile_definitions(clrecur_command PRIVATE CLRECUR_WITH_HTTPLIB)
  target_include_directories(clrecur_command SYSTEM PRIVATE ${CLRECUR_HTTPLIB_INCLUDE_DIR})
  target_link_libraries(clrecur_command PRIVATE
    $<TARGET_NAME_IF_EXISTS:PkgConfig::CLRECUR_HTTPLIB> $<$<PLATFORM_ID:Windows>:ws2_32>)
endif()

set_source_files_properties(clrecur/common/system_windows.cpp clrecur/view/server.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(MSVC)
  target_sources(clrecur_command PRIVATE windows/clrecur.manifest)
elseif(WIN32)
  enable_language(RC)
  target_sources(clrecur_command PRIVATE windows/clrecur.rc)
endif()

add_subdirectory(mpi)
