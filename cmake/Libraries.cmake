# Each library is compiled once, as a static one: tests link that and so reach its internals. The shared form
# is linked from the same objects. clrecur::<name> is the form that BUILD_SHARED_LIBS asks for.
include(${CMAKE_CURRENT_LIST_DIR}/PkgConfig.cmake)
if(CLRECUR_INSTALL)
  include(GNUInstallDirs)
endif()

# Links <target>_shared from the objects of the static library `target`.
function(clrecur_add_shared_form target)
  set(shared ${target}_shared)
  add_library(${shared} SHARED $<TARGET_OBJECTS:${target}>)
  set_target_properties(${shared} PROPERTIES
    OUTPUT_NAME ${target}
    PREFIX lib  # on Windows too, where the command's debug files would otherwise take the same names
    LINKER_LANGUAGE CXX
    VERSION ${PROJECT_VERSION}
    SOVERSION ${CLRECUR_ABI_VERSION})
  target_compile_features(${shared} INTERFACE cxx_std_20)
  target_include_directories(${shared} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/lib/include>)

  get_target_property(dependencies ${target} LINK_LIBRARIES)
  foreach(dependency IN LISTS dependencies)
    if(TARGET ${dependency}_shared)
      target_link_libraries(${shared} PUBLIC ${dependency}_shared)
    elseif(NOT dependency MATCHES "^::@")
      target_link_libraries(${shared} PRIVATE ${dependency})
    endif()
  endforeach()

  if(WIN32)
    set_target_properties(${target} PROPERTIES OUTPUT_NAME ${target}_static)
    target_compile_definitions(${target} PRIVATE CLRECUR_BUILDING_DLL)
    target_compile_definitions(${shared} INTERFACE CLRECUR_DLL)
  elseif(NOT APPLE)
    # Hidden visibility alone would still export the standard library's templates.
    set(exports ${PROJECT_SOURCE_DIR}/cmake/exports.map)
    target_link_options(${shared} PRIVATE LINKER:--version-script=${exports})
    set_target_properties(${shared} PROPERTIES LINK_DEPENDS ${exports})
  endif()
endfunction()

# Lets `target`, once installed in `folder`, find clrecur's shared libraries.
function(clrecur_set_install_rpath target folder)
  if(BUILD_SHARED_LIBS)
    file(RELATIVE_PATH to_libraries ${folder} ${CMAKE_INSTALL_FULL_LIBDIR})
    set_property(TARGET ${target} APPEND PROPERTY
      INSTALL_RPATH "$<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>/${to_libraries}")
  endif()
endfunction()

# Offers the static library `target`, whose dependencies are all set, to applications as clrecur::<name>.
function(clrecur_offer_library target name description)
  if(BUILD_SHARED_LIBS OR CLRECUR_TEST_EXPORTS)
    clrecur_add_shared_form(${target})
  endif()
  set(offered ${target})
  if(BUILD_SHARED_LIBS)
    set(offered ${target}_shared)
  endif()
  add_library(clrecur::${name} ALIAS ${offered})
  set_target_properties(${offered} PROPERTIES EXPORT_NAME ${name})
  if(CLRECUR_INSTALL)
    clrecur_set_install_rpath(${offered} ${CMAKE_INSTALL_FULL_LIBDIR})
    install(TARGETS ${offered} EXPORT clrecur INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
    clrecur_install_pkgconfig(${target} ${description})
  endif()
endfunction()
