# `cpack` builds one Debian package of all that is installed.
set(CPACK_GENERATOR DEB)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The clrecur project")
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_PACKAGE_DESCRIPTION "The clrecur command, and the C++ and C libraries with their headers.")

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Without a driver clrecur still runs, on the host.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "pocl-opencl-icd | opencl-icd")
if(BUILD_SHARED_LIBS)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
else()
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS
    "libfmt-dev, libhwy-dev, ocl-icd-opencl-dev, libuchardet-dev, libcairo2-dev, libhdf5-dev, libmatio-dev, libpng-dev, libsndfile1-dev, libzip-dev, zlib1g-dev")
endif()

include(CPack)
