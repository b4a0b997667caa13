# An application that uses all three installed libraries.
cmake_minimum_required(VERSION 3.22)
project(installed LANGUAGES CXX)

find_package(clrecur 0.1 REQUIRED COMPONENTS io plot)
add_executable(application main.cpp)
target_link_libraries(application PRIVATE clrecur::io clrecur::plot)
