find_package(hwy 1.0 REQUIRED)
find_package(Eigen3 3.4 REQUIRED NO_MODULE)

add_library(refrain_kernels STATIC
    api/Device.cpp
    api/Join.cpp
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

target_sources(refrain_kernels PRIVATE cuda/NoCuda.cpp)
