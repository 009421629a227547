# CPack reads this once for each generator.
if(CPACK_GENERATOR STREQUAL "DEB")
    set(CPACK_COMPONENTS_ALL programs)
    if(CPACK_REFRAIN_HAS_MPI)
        list(APPEND CPACK_COMPONENTS_ALL mpi)
    endif()
else()
    # refrain-mpi stays out, since it must match a cluster's own MPI.
    set(CPACK_COMPONENTS_ALL programs runtime)
    set(CPACK_COMPONENTS_GROUPING ALL_COMPONENTS_IN_ONE)
    set(CPACK_ARCHIVE_COMPONENT_INSTALL ON)
    set(CPACK_COMPONENT_INCLUDE_TOPLEVEL_DIRECTORY ON)
endif()
