find_package(doctest REQUIRED)

add_library(clrecur_test_main OBJECT support/main.cpp)
clrecur_target_defaults(clrecur_test_main)
target_compile_options(clrecur_test_main PRIVATE $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O0>)
target_link_libraries(clrecur_test_main PUBLIC doctest::doctest fmt::fmt)
target_include_directories(clrecur_test_main PUBLIC . ${PROJECT_SOURCE_DIR}/lib/src)
target_include_directories(clrecur_test_main SYSTEM PUBLIC ${clrecur_opencl_includes}
  ${CLRECUR_FAST_FLOAT_INCLUDE_DIR} ${CLRECUR_UTFCPP_INCLUDE_DIR})
target_compile_definitions(clrecur_test_main PUBLIC DOCTEST_CONFIG_SUPER_FAST_ASSERTS)

set(CLRECUR_TESTS_FROM "" CACHE PATH "A unity build whose compiled tests are linked with this build's libraries")
mark_as_advanced(CLRECUR_TESTS_FROM)

# Builds the sources in tests/<folder> into the program test_<folder>, linked with the other arguments.
function(clrecur_add_tests folder)
  clrecur_sources(sources ${folder})
  if(NOT sources)
    return()
  endif()
  set(compiled "")
  if(CLRECUR_TESTS_FROM)
    file(GLOB compiled CONFIGURE_DEPENDS ${CLRECUR_TESTS_FROM}/tests/CMakeFiles/test_${folder}.dir/Unity/*.o)
    # Of the functions that both define, the linker keeps the first. That must be this build's.
    set(sources $<TARGET_OBJECTS:clrecur>)
    if(TARGET clrecur_${folder})
      list(APPEND sources $<TARGET_OBJECTS:clrecur_${folder}>)
    endif()
  endif()
  add_executable(test_${folder} ${sources})
  clrecur_target_defaults(test_${folder})
  target_compile_options(test_${folder} PRIVATE $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O0>)
  target_link_libraries(test_${folder} PRIVATE ${compiled} clrecur_test_main ${ARGN})
  add_test(NAME ${folder} COMMAND test_${folder})
  set_tests_properties(${folder} PROPERTIES ENVIRONMENT POCL_SIGFPE_HANDLER=0)
endfunction()

clrecur_add_tests(base clrecur)
clrecur_add_tests(runtime clrecur)
clrecur_add_tests(placement clrecur Threads::Threads)
clrecur_add_tests(primitives clrecur)
clrecur_add_tests(random clrecur)
clrecur_add_tests(array clrecur)
clrecur_add_tests(recurrence clrecur hwy::hwy)
clrecur_add_tests(embedding clrecur hwy::hwy)
clrecur_add_tests(signals clrecur)
clrecur_add_tests(surrogates clrecur)
clrecur_add_tests(hmm clrecur)
target_compile_definitions(test_hmm PRIVATE CLRECUR_HMM_DATA="${CMAKE_CURRENT_SOURCE_DIR}/hmm/data")
clrecur_add_tests(ldpc clrecur)
clrecur_add_tests(shards clrecur Threads::Threads)
target_compile_definitions(test_shards PRIVATE CLRECUR_SAMPLE_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/shards")
clrecur_add_tests(diagnostics clrecur)
clrecur_add_tests(capi clrecur)
clrecur_add_tests(threads clrecur Threads::Threads)
clrecur_add_tests(io clrecur_io)
if(CLRECUR_WITH_PNG)
  target_compile_definitions(test_io PRIVATE CLRECUR_WITH_PNG=1)
  target_include_directories(test_io SYSTEM PRIVATE ${CLRECUR_PNG_INCLUDE_DIR})
  target_link_libraries(test_io PRIVATE ${CLRECUR_PNG_LIBRARY})
endif()
clrecur_add_tests(plot clrecur_plot)
if(CLRECUR_WITH_CAIRO)
  # The tests read the pictures back.
  target_compile_definitions(test_plot PRIVATE CLRECUR_WITH_CAIRO)
  target_include_directories(test_plot SYSTEM PRIVATE ${CLRECUR_CAIRO_INCLUDE_DIRS})
endif()

# These start processes, replace functions of the OpenCL loader and read ELF symbols.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND CLRECUR_LINK_OPENCL)
  add_executable(application_child application/child/main.cpp application/spy.cpp)
  clrecur_target_defaults(application_child)
  target_compile_options(application_child PRIVATE -O0)
  target_include_directories(application_child PRIVATE . ${PROJECT_SOURCE_DIR}/lib/src)
  target_link_libraries(application_child PRIVATE clrecur_io clrecur_plot OpenCL::OpenCL ${CMAKE_DL_LIBS})

  clrecur_add_tests(application clrecur OpenCL::OpenCL Threads::Threads ${CMAKE_DL_LIBS})
  add_dependencies(test_application application_child)
  target_compile_definitions(test_application PRIVATE
    CLRECUR_APPLICATION_CHILD="$<TARGET_FILE:application_child>")

  add_test(NAME symbols
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/consumers/check_symbols ${PROJECT_SOURCE_DIR}/lib/include
            $<TARGET_FILE:clrecur_shared> $<TARGET_FILE:clrecur_io_shared> $<TARGET_FILE:clrecur_plot_shared>)
endif()

add_subdirectory(${PROJECT_SOURCE_DIR}/examples examples)
file(STRINGS consumers/main_job_answer.txt answer)
foreach(example example_c example_cpp example_own_queue)
  if(NOT TARGET ${example})
    continue()
  endif()
  clrecur_target_defaults(${example})
  add_test(NAME ${example} COMMAND ${example})
  set_tests_properties(${example} PROPERTIES
    ENVIRONMENT POCL_SIGFPE_HANDLER=0 PASS_REGULAR_EXPRESSION ${answer} FAIL_REGULAR_EXPRESSION Sanitizer)
endforeach()
clrecur_target_defaults(example_regimes)
add_test(NAME example_regimes COMMAND example_regimes)
set_tests_properties(example_regimes PROPERTIES
  ENVIRONMENT CLRECUR_DEVICE=host PASS_REGULAR_EXPRESSION "9[5-9]\\..% of" FAIL_REGULAR_EXPRESSION Sanitizer)

# scipy.ndimage.sobel finds as many.
clrecur_target_defaults(example_sobel)
add_test(NAME example_sobel COMMAND example_sobel)
set_tests_properties(example_sobel PROPERTIES ENVIRONMENT POCL_SIGFPE_HANDLER=0
  PASS_REGULAR_EXPRESSION "image: 200 edge pixels.local: 200 edge pixels" FAIL_REGULAR_EXPRESSION Sanitizer)
