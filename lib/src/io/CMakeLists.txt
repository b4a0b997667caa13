add_library(clrecur_io STATIC)
clrecur_sources(io_sources .)
list(FILTER io_sources EXCLUDE REGEX "/(wav|mat|mat73|npz|png)\\.cpp$")
target_sources(clrecur_io PRIVATE ${io_sources})
target_include_directories(clrecur_io PRIVATE ..)
target_link_libraries(clrecur_io PUBLIC clrecur PRIVATE fmt::fmt Threads::Threads)

target_include_directories(clrecur_io SYSTEM PRIVATE ${CLRECUR_FAST_FLOAT_INCLUDE_DIR})

# Text encodings. The files are named, so that an installed package needs no imported target.
target_include_directories(clrecur_io SYSTEM PRIVATE
  ${Iconv_INCLUDE_DIRS} ${CLRECUR_UCHARDET_INCLUDE_DIR} ${CLRECUR_UTFCPP_INCLUDE_DIR})
target_link_libraries(clrecur_io PRIVATE ${CLRECUR_UCHARDET_LIBRARY})
if(NOT Iconv_IS_BUILT_IN)
  target_link_libraries(clrecur_io PRIVATE ${Iconv_LIBRARIES})
endif()

target_include_directories(clrecur_io SYSTEM PRIVATE ${ZLIB_INCLUDE_DIRS})
target_link_libraries(clrecur_io PRIVATE ${ZLIB_LIBRARIES})

# Adds an optional library, and with it the file that uses it.
function(clrecur_io_library name purpose source header)
  find_path(CLRECUR_${name}_INCLUDE_DIR ${header} PATH_SUFFIXES hdf5/serial)
  find_library(CLRECUR_${name}_LIBRARY NAMES ${ARGN})
  mark_as_advanced(CLRECUR_${name}_INCLUDE_DIR CLRECUR_${name}_LIBRARY)
  set(found OFF)
  if(CLRECUR_${name}_INCLUDE_DIR AND CLRECUR_${name}_LIBRARY)
    set(found ON)
  endif()
  clrecur_optional(${name} ${purpose} "${header} or its library" ${found})
  target_compile_definitions(clrecur_io PRIVATE CLRECUR_WITH_${name}=$<BOOL:${CLRECUR_WITH_${name}}>)
  if(CLRECUR_WITH_${name})
    target_sources(clrecur_io PRIVATE ${source})
    target_include_directories(clrecur_io SYSTEM PRIVATE ${CLRECUR_${name}_INCLUDE_DIR})
    target_link_libraries(clrecur_io PRIVATE ${CLRECUR_${name}_LIBRARY})
  endif()
endfunction()

clrecur_io_library(SNDFILE "Read WAV files, with libsndfile" wav.cpp sndfile.h sndfile)
clrecur_io_library(MATIO "Read MAT files, with matio" mat.cpp matio.h matio)
clrecur_io_library(HDF5 "Read MAT files of version 7.3, with HDF5" mat73.cpp hdf5.h hdf5_serial hdf5)
clrecur_io_library(ZIP "Read NPZ files, with libzip" npz.cpp zip.h zip)
clrecur_io_library(PNG "Write a matrix as PNG, with libpng" png.cpp png.h png png16 libpng16)

clrecur_target_defaults(clrecur_io)
clrecur_offer_library(clrecur_io io "File formats for clrecur")
