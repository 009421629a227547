# What is installed, in four components: programs, mpi, development, and runtime, which only the tarball has.
include(InstallPrograms)
include(InstallEngine)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    include(InstallRuntime)
    include(RefrainPackages)
endif()

if(REFRAIN_TESTS)
    add_subdirectory(example)
endif()
