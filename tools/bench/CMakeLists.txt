find_package(Boost 1.71 REQUIRED CONFIG COMPONENTS program_options)
find_package(fmt REQUIRED)

# Builds one source into a program, linked with the other arguments.
function(clrecur_add_benchmark name source)
  add_executable(${name} ${source})
  clrecur_target_defaults(${name})
  target_link_libraries(${name} PRIVATE clrecur fmt::fmt ${ARGN})
endfunction()

clrecur_add_benchmark(clrecur-bench recurrence.cpp Boost::program_options)
clrecur_add_benchmark(clrecur-bench-arrays arrays.cpp)
clrecur_add_benchmark(clrecur-bench-hmm hmm_arithmetic.cpp)
clrecur_add_benchmark(clrecur-study study.cpp)
target_include_directories(clrecur-study PRIVATE ${PROJECT_SOURCE_DIR}/lib/src)

find_path(CLRECUR_ITPP_INCLUDE_DIR itpp/comm/ldpc.h)
find_library(CLRECUR_ITPP_LIBRARY itpp)
if(CLRECUR_ITPP_INCLUDE_DIR AND CLRECUR_ITPP_LIBRARY)
  clrecur_add_benchmark(clrecur-bench-ldpc ldpc_itpp.cpp ${CLRECUR_ITPP_LIBRARY})
  target_include_directories(clrecur-bench-ldpc SYSTEM PRIVATE ${CLRECUR_ITPP_INCLUDE_DIR})
endif()
