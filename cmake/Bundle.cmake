# For a wheel or an archive that needs nothing installed. CLRECUR_BUNDLE names a prefix as ci/dependencies and vcpkg
# make one: static libraries in lib/, and their licences as share/NAME/copyright.
file(TO_CMAKE_PATH "${CLRECUR_BUNDLE}" CLRECUR_BUNDLE)
list(PREPEND CMAKE_PREFIX_PATH ${CLRECUR_BUNDLE})
foreach(library CAIRO SNDFILE MATIO HDF5 ZIP PNG HTTPLIB)
  set(CLRECUR_WITH_${library} ON CACHE BOOL "A bundle has all figures and formats, and the viewer")
endforeach()

# Static libraries do not say which others they need, so all are offered to the linker.
file(GLOB archives ${CLRECUR_BUNDLE}/lib/*${CMAKE_STATIC_LIBRARY_SUFFIX})
list(TRANSFORM archives REPLACE ".+" "\"\\0\"")
list(JOIN archives " " archives)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  set(archives "-Wl,--start-group ${archives} -Wl,--end-group -Wl,--exclude-libs,ALL -ldl -pthread")
  add_link_options(-static-libstdc++ -static-libgcc LINKER:--gc-sections)
endif()
string(APPEND CMAKE_CXX_STANDARD_LIBRARIES " ${archives}")

if(SKBUILD)
  set(clrecur_licences ${SKBUILD_METADATA_DIR}/licenses/bundled)
  set(fonts ${SKBUILD_DATA_DIR}/share/clrecur)
else()
  set(clrecur_licences share/doc/clrecur/bundled)
  set(fonts share/clrecur)
endif()
file(GLOB notices RELATIVE ${CLRECUR_BUNDLE}/share ${CLRECUR_BUNDLE}/share/*/copyright)
foreach(notice IN LISTS notices)
  cmake_path(GET notice PARENT_PATH name)
  install(FILES ${CLRECUR_BUNDLE}/share/${notice} DESTINATION ${clrecur_licences} RENAME ${name}.txt COMPONENT python)
endforeach()

# Windows and macOS always have fonts, but a container may have none.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  find_file(CLRECUR_BUNDLED_FONT DejaVuSans.ttf PATHS ${CLRECUR_BUNDLE}/share /usr/share/fonts
    PATH_SUFFIXES dejavu truetype/dejavu NO_CMAKE_FIND_ROOT_PATH REQUIRED)
  install(FILES ${CLRECUR_BUNDLED_FONT} ${PROJECT_SOURCE_DIR}/tools/clrecur/fonts.conf
    DESTINATION ${fonts} COMPONENT python)
endif()
