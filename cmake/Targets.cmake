# Gives a target the language level, visibility and warnings that all of clrecur's code is built with.
function(clrecur_target_defaults target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  set_target_properties(${target} PROPERTIES
    CXX_EXTENSIONS OFF
    CXX_VISIBILITY_PRESET hidden
    VISIBILITY_INLINES_HIDDEN ON
    POSITION_INDEPENDENT_CODE ON)
  if(MSVC)
    target_compile_options(${target} PRIVATE /W4 /fp:precise /utf-8)
  else()
    # The host twins must round every product and sum, as the kernels do.
    target_compile_options(${target} PRIVATE -ffp-contract=off -Wall -Wextra -Wpedantic -Wshadow
      -Wno-missing-field-initializers $<$<BOOL:${CLRECUR_WERROR}>:-Werror>)
  endif()
endfunction()

# Sets `variable` to the C++ sources in the given folders, which are relative to the calling file.
function(clrecur_sources variable)
  list(TRANSFORM ARGN APPEND /*.cpp OUTPUT_VARIABLE patterns)
  file(GLOB sources CONFIGURE_DEPENDS ${patterns})
  set(${variable} ${sources} PARENT_SCOPE)
endfunction()
