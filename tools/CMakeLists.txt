# The command.

# A static Boost spares the command a library to find and load at every start.
set(Boost_USE_STATIC_LIBS ON)
find_package(Boost 1.71 QUIET CONFIG COMPONENTS program_options)
if(NOT TARGET Boost::program_options)
  unset(Boost_USE_STATIC_LIBS)
  find_package(Boost 1.71 REQUIRED CONFIG COMPONENTS program_options)
endif()
find_package(fmt REQUIRED)
find_package(Threads REQUIRED)

clrecur_sources(command_sources clrecur clrecur/*)
add_executable(clrecur_command ${command_sources})
clrecur_target_defaults(clrecur_command)
set_target_properties(clrecur_command PROPERTIES OUTPUT_NAME clrecur)
# The command has no numerics, and builds much faster this way.
if(NOT MSVC)
  target_compile_options(clrecur_command PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)
endif()
target_include_directories(clrecur_command PRIVATE clrecur)
target_link_libraries(clrecur_command PRIVATE clrecur::clrecur clrecur::io clrecur::plot
  Boost::program_options fmt::fmt Threads::Threads ${CMAKE_DL_LIBS})

add_subdirectory(mpi)
