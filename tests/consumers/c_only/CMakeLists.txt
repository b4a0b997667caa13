# An application that has no C++ compiler, and so links the shared library.
cmake_minimum_required(VERSION 3.22)
project(c_only LANGUAGES C)

find_package(clrecur 0.1 REQUIRED)
add_executable(application ../../../examples/rqa.c)
target_link_libraries(application PRIVATE clrecur::clrecur)
