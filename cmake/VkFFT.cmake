# Adds VkFFT, which is one header, to the target clrecur. Without it, GPUs run the library's own, slower transforms.
find_path(CLRECUR_VKFFT_INCLUDE_DIR vkFFT.h PATH_SUFFIXES vkFFT vkfft)
clrecur_optional(VKFFT "Run Fourier transforms on GPUs faster, through VkFFT" vkFFT.h "${CLRECUR_VKFFT_INCLUDE_DIR}")
if(NOT CLRECUR_WITH_VKFFT)
  return()
endif()

set(vkfft_source ${PROJECT_SOURCE_DIR}/lib/src/primitives/vkfft/record.cpp)
target_sources(clrecur PRIVATE ${vkfft_source})
target_compile_definitions(clrecur PRIVATE CLRECUR_WITH_VKFFT)
target_include_directories(clrecur SYSTEM PRIVATE ${CLRECUR_VKFFT_INCLUDE_DIR})
# Its 30,000 lines only write text, once for each plan, and optimising them would take minutes.
set_source_files_properties(${vkfft_source} PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON
  COMPILE_OPTIONS "$<IF:$<CXX_COMPILER_ID:MSVC>,/w;/bigobj,-O0;-g0;-w;-fno-sanitize=all>")
