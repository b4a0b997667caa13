clrecur_embed(kernel_files.cpp ${PROJECT_SOURCE_DIR}/cl runtime/source.hpp clrecur::runtime::kernel_file)

clrecur_sources(core_sources src/base src/runtime src/dispatch src/dispatch/* src/primitives src/array
  src/random src/series src/embedding src/recurrence src/recurrence/* src/studies src/signals src/surrogates
  src/hmm src/ldpc src/diagnostics src/schema src/capi)
add_library(clrecur STATIC ${core_sources} ${CMAKE_CURRENT_BINARY_DIR}/kernel_files.cpp)
clrecur_target_defaults(clrecur)
target_include_directories(clrecur PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> PRIVATE src)
target_link_libraries(clrecur PRIVATE ${clrecur_opencl_library} fmt::fmt hwy::hwy Threads::Threads)
# Headers alone, which an application that links the library does not need.
target_include_directories(clrecur SYSTEM PRIVATE ${clrecur_opencl_includes} ${CLRECUR_UTFCPP_INCLUDE_DIR}
  $<TARGET_PROPERTY:nlohmann_json::nlohmann_json,INTERFACE_INCLUDE_DIRECTORIES>)
set_source_files_properties(src/base/version.cpp PROPERTIES COMPILE_DEFINITIONS CLRECUR_VERSION="${PROJECT_VERSION}")
# The macros of windows.h must not reach other files.
set_source_files_properties(src/base/system_windows.cpp src/runtime/late_loader.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(NOT CLRECUR_LINK_OPENCL)
  set_source_files_properties(src/runtime/late_loader.cpp PROPERTIES COMPILE_DEFINITIONS CLRECUR_LOADS_OPENCL)
endif()
# The host's inner loops are optimised in every build: without inlining, vectors are slower than plain code.
# The compiler's own vectors only slow them. Highway includes each file several times, so they stay out of unity files.
set_source_files_properties(src/recurrence/host/bit_kernels.cpp src/recurrence/host/distance_kernels.cpp
  src/recurrence/host/screen_kernels.cpp src/embedding/block_kernels.cpp src/array/host_sine.cpp
  PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON
  COMPILE_OPTIONS "$<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O2;-fno-tree-slp-vectorize>")
include(${PROJECT_SOURCE_DIR}/cmake/VkFFT.cmake)
clrecur_offer_library(clrecur clrecur ${PROJECT_DESCRIPTION})

foreach(part io plot)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/src/${part}/CMakeLists.txt)
    add_subdirectory(src/${part})
  endif()
endforeach()
