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

set_source_files_properties(clrecur/common/system_windows.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(MSVC)
  target_sources(clrecur_command PRIVATE windows/clrecur.manifest)
elseif(WIN32)
  enable_language(RC)
  target_sources(clrecur_command PRIVATE windows/clrecur.rc)
endif()

add_subdirectory(mpi)
