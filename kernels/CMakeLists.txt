find_package(hwy 1.0 REQUIRED)
find_package(Eigen3 3.4 REQUIRED NO_MODULE)

add_library(refrain_kernels STATIC
    api/Device.cpp
    api/Join.cpp
    api/ProfileSpec.cpp
    api/Variant.cpp
    common/JoinDriver.cpp
    common/ScreenPreparation.cpp
    common/SeriesSurvey.cpp
    common/Tiling.cpp
    cpu/CpuExecutor.cpp
    cpu/Processor.cpp
    cpu/SimdKernels.cpp
    cpu/ThreadPool.cpp)
target_include_directories(refrain_kernels PUBLIC "${PROJECT_SOURCE_DIR}")
target_link_libraries(refrain_kernels PRIVATE hwy::hwy Threads::Threads)
target_compile_options(refrain_kernels PRIVATE "$<$<COMPILE_LANG_AND_ID:CXX,GNU,Clang,AppleClang>:-fno-math-errno>")

if(REFRAIN_HAS_CUDA)
    target_sources(refrain_kernels PRIVATE
        cuda/FindGpus.cu
        cuda/GpuExecutor.cu
        cuda/GpuStream.cu
        cuda/SieveRefine.cu
        cuda/SieveScreen.cu
        cuda/SlidingWindow.cu)
    target_link_libraries(refrain_kernels PRIVATE Eigen3::Eigen CUDA::cudart_static)
    # Eigen's device code is wrong without relaxed constexpr, and marks defaulted functions in a way nvcc warns about.
    target_compile_options(refrain_kernels PRIVATE
        "$<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr;-diag-suppress=20012;-lineinfo>"
        "$<$<AND:$<COMPILE_LANGUAGE:CUDA>,$<NOT:$<CXX_COMPILER_ID:MSVC>>>:-Xcompiler=-Wall,-Wextra>")
else()
    target_sources(refrain_kernels PRIVATE cuda/NoCuda.cpp)
endif()

add_subdirectory(mma)
