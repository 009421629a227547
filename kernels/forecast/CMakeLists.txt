target_sources(refrain_kernels PRIVATE CpuNetwork.cpp Network.cpp)
if(REFRAIN_HAS_CUDA)
    target_sources(refrain_kernels PRIVATE GpuNetwork.cu)
else()
    target_sources(refrain_kernels PRIVATE NoGpuNetwork.cpp)
endif()

# refrain_dense_pass(<instruction set> [<compiler flags>...]) compiles DensePass.cpp once more, with Eigen renamed.
function(refrain_dense_pass name)
    set(target refrain_dense_${name})
    add_library(${target} OBJECT DensePass.cpp)
    set_target_properties(${target} PROPERTIES UNITY_BUILD OFF)
    target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}")
    target_link_libraries(${target} PRIVATE Eigen3::Eigen)
    target_compile_definitions(${target} PRIVATE REFRAIN_DENSE_PASS=${name}Pass Eigen=Eigen_${name} EIGEN_NO_DEBUG)
    if(ARGN)
        # Optimised in every build type: otherwise wide copies of std::min and the like would reach the linker.
        target_compile_options(${target} PRIVATE -O2 ${ARGN})
        # g++ 12 takes the deliberately undefined vectors in its own intrinsics for mistakes.
        target_compile_options(${target} PRIVATE "$<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized;-Wno-uninitialized>")
        set_target_properties(${target} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
    endif()
    target_sources(refrain_kernels PRIVATE $<TARGET_OBJECTS:${target}>)
endfunction()

refrain_dense_pass(portable)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64" AND NOT MSVC)
    refrain_dense_pass(avx2 -mavx2 -mfma)
    # A copy for AVX-512 measured no faster.
    set_source_files_properties(CpuNetwork.cpp TARGET_DIRECTORY refrain_kernels
        PROPERTIES COMPILE_DEFINITIONS REFRAIN_WIDE_PASSES)
endif()
