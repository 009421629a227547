if(REFRAIN_SANITIZE AND NOT REFRAIN_SANITIZE_KERNELS)
    add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-fno-sanitize=all;-O3;-g0>")
endif()

add_library(refrain_kernels STATIC
    api/Device.cpp
    api/Join.cpp
    api/Patch.cpp
    api/ProfileSpec.cpp
    api/Variant.cpp
    common/ConstantWindows.cpp
    common/JoinDriver.cpp
    common/JoinShape.cpp
    common/PairRunner.cpp
    common/Scout.cpp
    common/Screener.cpp
    common/ScreenPreparation.cpp
    common/SeriesSurvey.cpp
    common/Tiling.cpp
    common/Walker.cpp
    cpu/Arena.cpp
    cpu/CpuExecutor.cpp
    cpu/CpuIndex.cpp
    cpu/HelperThreads.cpp
    cpu/IndexKernels.cpp
    cpu/Processor.cpp
    cpu/SimdKernels.cpp
    cpu/ThreadPool.cpp)
target_include_directories(refrain_kernels PUBLIC
    "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>" "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/refrain>")
target_compile_features(refrain_kernels INTERFACE cxx_std_20)
target_link_libraries(refrain_kernels PRIVATE $<BUILD_INTERFACE:Eigen3::Eigen> hwy::hwy Threads::Threads)
target_compile_options(refrain_kernels PRIVATE "$<$<COMPILE_LANG_AND_ID:CXX,GNU,Clang,AppleClang>:-fno-math-errno>")
# g++ would carry loaded vectors from one row to the next, which costs the screen the registers of its sums.
set_source_files_properties(cpu/SimdKernels.cpp PROPERTIES
    COMPILE_OPTIONS "$<$<CXX_COMPILER_ID:GNU>:-fno-predictive-commoning>")

# Tunings are trusted only for the kernels that they timed.
file(GLOB_RECURSE kernel_sources CONFIGURE_DEPENDS common/* cpu/* cuda/* index/*)
add_custom_command(OUTPUT KernelVersion.cpp
    COMMAND "${CMAKE_COMMAND}" "-DSOURCES=${kernel_sources}" -DOUTPUT=KernelVersion.cpp
        -P "${PROJECT_SOURCE_DIR}/packaging/cmake/WriteKernelVersion.cmake"
    DEPENDS ${kernel_sources} "${PROJECT_SOURCE_DIR}/packaging/cmake/WriteKernelVersion.cmake"
    VERBATIM)
target_sources(refrain_kernels PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/KernelVersion.cpp")

add_subdirectory(cuda)
add_subdirectory(discords)
add_subdirectory(forecast)
add_subdirectory(index)
add_subdirectory(mma)
add_subdirectory(multichannel)
add_subdirectory(nearest)
