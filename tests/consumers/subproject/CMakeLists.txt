# An application that builds clrecur with itself: from the folder SOURCE, or else from the Git REPOSITORY.
cmake_minimum_required(VERSION 3.22)
project(subproject LANGUAGES CXX)

if(SOURCE)
  # The folder that FetchContent would use, so that a compiler cache serves both ways.
  add_subdirectory(${SOURCE} _deps/clrecur-build EXCLUDE_FROM_ALL)
else()
  include(FetchContent)
  FetchContent_Declare(clrecur GIT_REPOSITORY ${REPOSITORY} GIT_TAG main)
  FetchContent_MakeAvailable(clrecur)
endif()

foreach(unwanted clrecur_command clrecur_test_main example_c)
  if(TARGET ${unwanted})
    message(FATAL_ERROR "clrecur brought the target ${unwanted} with it")
  endif()
endforeach()
if(CMAKE_BUILD_TYPE OR DEFINED CACHE{Boost_DIR} OR DEFINED CACHE{doctest_DIR} OR DEFINED CPACK_GENERATOR)
  message(FATAL_ERROR "clrecur set the build type, looked for Boost or doctest, or set up CPack")
endif()

add_executable(application ../../../examples/rqa.cpp)
target_link_libraries(application PRIVATE clrecur::clrecur clrecur::io clrecur::plot)
