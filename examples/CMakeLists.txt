# Builds with clrecur's tests, or alone against an installed clrecur.
cmake_minimum_required(VERSION 3.22)
project(clrecur_examples LANGUAGES C CXX)

if(PROJECT_IS_TOP_LEVEL)
  find_package(clrecur 0.1 REQUIRED)
endif()

add_executable(example_cpp rqa.cpp)
target_link_libraries(example_cpp PRIVATE clrecur::clrecur)

add_executable(example_c rqa.c)
set_target_properties(example_c PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
target_link_libraries(example_c PRIVATE clrecur::clrecur)

add_executable(example_sobel sobel.cpp)
target_link_libraries(example_sobel PRIVATE clrecur::clrecur)

find_package(OpenCL QUIET)
if(OpenCL_FOUND)
  add_executable(example_own_queue own_queue.cpp)
  target_link_libraries(example_own_queue PRIVATE clrecur::clrecur OpenCL::OpenCL)
endif()

add_executable(example_regimes regimes.cpp)
target_link_libraries(example_regimes PRIVATE clrecur::plot)
