# Gives a target the language level, visibility and warnings that all of clrecur's code is built with.
function(clrecur_target_defaults target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  set_target_properties(${target} PROPERTIES
    CXX_EXTENSIONS OFF
    CXX_VISIBILITY_PRESET hidden
    VISIBILITY_INLINES_HIDDEN ON
    POSITION_INDEPENDENT_CODE ON)
  if(MSVC)
    target_compile_options(${target} PRIVATE /W4 /wd4251 /wd4275 /fp:precise /utf-8 /bigobj /permissive-)
  else()
    # The host twins must round every product and sum, as the kernels do.
    target_compile_options(${target} PRIVATE -ffp-contract=off -Wall -Wextra -Wpedantic -Wshadow
      -Wno-missing-field-initializers $<$<BOOL:${CLRECUR_WERROR}>:-Werror>)
  endif()
  if(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # GCC cannot align Windows' stack for AVX, yet moves vectors to it as if it had.
    target_compile_options(${target} PRIVATE -Wa,-mbig-obj -Wa,-muse-unaligned-vector-move)
  endif()
  if(CMAKE_UNITY_BUILD AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # Inlining across files makes GCC 12 report strings in aggregates that are initialised.
    target_compile_options(${target} PRIVATE -Wno-maybe-uninitialized)
  endif()
  clrecur_unite_by_folder(${target})
endfunction()

option(CLRECUR_UNITE_LIBRARY "Make one file of the whole core library in a unity build" OFF)
mark_as_advanced(CLRECUR_UNITE_LIBRARY)

# Under CMAKE_UNITY_BUILD each folder becomes one file, so private names must be unique within it. A folder of
# lib/src takes its subfolders in, and the subcommands, which are small, share one file.
function(clrecur_unite_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "\\.cpp$")
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source NORMALIZE OUTPUT_VARIABLE path)
    cmake_path(GET path PARENT_PATH folder)
    string(REGEX REPLACE "(/lib/src/[^/]+)/[^/]+$" "\\1" folder ${folder})
    cmake_path(GET folder FILENAME group)
    if(CLRECUR_UNITE_LIBRARY AND target STREQUAL "clrecur" AND NOT source MATCHES "kernel_files")
      set(group all)
    elseif(target STREQUAL "clrecur_command" AND NOT group STREQUAL "common")
      set(group commands)
    endif()
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# Sets `variable` to the C++ sources in the given folders, which are relative to the calling file.
function(clrecur_sources variable)
  list(TRANSFORM ARGN APPEND /*.cpp OUTPUT_VARIABLE patterns)
  file(GLOB sources CONFIGURE_DEPENDS ${patterns})
  set(${variable} ${sources} PARENT_SCOPE)
endfunction()

# Adds the option CLRECUR_WITH_<name>, on wherever what it `needs` is `found`.
function(clrecur_optional name purpose needs found)
  set(default OFF)
  if(found)
    set(default ON)
  endif()
  option(CLRECUR_WITH_${name} ${purpose} ${default})
  if(NOT CLRECUR_WITH_${name})
    message(STATUS "clrecur: CLRECUR_WITH_${name} is off (${purpose})")
  elseif(NOT found)
    message(FATAL_ERROR "CLRECUR_WITH_${name} is on, but ${needs} is not found")
  endif()
endfunction()

# Makes the source file `output`, as EmbedFiles.cmake tells.
function(clrecur_embed output folder header function)
  set(script ${PROJECT_SOURCE_DIR}/cmake/EmbedFiles.cmake)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${folder}/*.*)
  add_custom_command(OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -DINPUT=${folder} -DOUTPUT=${output} -DHEADER=${header} -DFUNCTION=${function} -P ${script}
    DEPENDS ${files} ${script})
endfunction()
