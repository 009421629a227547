# `cpack` in the build folder makes the Debian packages and the portable tarball, in packages/.
set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_NAME refrain)
set(CPACK_PACKAGE_CONTACT "The Refrain project" CACHE STRING "The maintainer that the packages name")
set(CPACK_PACKAGE_VENDOR "Refrain")
set(CPACK_PACKAGE_DIRECTORY "${PROJECT_BINARY_DIR}/packages")
set(CPACK_PACKAGE_FILE_NAME "refrain-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_PROJECT_CONFIG_FILE "${CMAKE_CURRENT_LIST_DIR}/ChooseComponents.cmake")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_REFRAIN_HAS_MPI ${REFRAIN_HAS_MPI})

set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS_PRIVATE_DIRS "${REFRAIN_ARROW}")
set(CPACK_DEBIAN_PROGRAMS_PACKAGE_NAME refrain)
set(CPACK_DEBIAN_PROGRAMS_DESCRIPTION "Refrain computes the exact matrix profile of a series, and ranks what repeats
and what does not. It uses an NVIDIA GPU where there is a driver, and the CPU
where there is not.")
if(REFRAIN_DESKTOP)
    # Qt loads these as it runs, so no program is linked to them.
    set(CPACK_DEBIAN_PROGRAMS_PACKAGE_DEPENDS "qt6-qpa-plugins, libqt6svg6, hicolor-icon-theme")
endif()
set(CPACK_DEBIAN_MPI_PACKAGE_NAME refrain-mpi)
set(CPACK_DEBIAN_MPI_DESCRIPTION "refrain-mpi shares the computation of one matrix profile among several
machines, through Open MPI.")
set(CPACK_DEBIAN_MPI_PACKAGE_DEPENDS openmpi-bin)

include(CPack)
