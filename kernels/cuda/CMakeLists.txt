if(NOT REFRAIN_HAS_CUDA)
    target_sources(refrain_kernels PRIVATE NoCuda.cpp)
    return()
endif()

set(variant_declarations "")
set(variant_calls "")

# Eigen's device code is wrong without relaxed constexpr, and marks defaulted functions in a way nvcc warns about.
set(cuda_options
    "$<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr;-diag-suppress=20012>"
    "$<$<AND:$<COMPILE_LANGUAGE:CUDA>,$<NOT:$<CXX_COMPILER_ID:MSVC>>>:-Xcompiler=-Wall,-Wextra>")

if(REFRAIN_HAS_HOPPER)
    add_library(refrain_hopper_kernels OBJECT)
    refrain_build_for_hopper(refrain_hopper_kernels)
    target_compile_options(refrain_hopper_kernels PRIVATE ${cuda_options})
    target_sources(refrain_kernels PRIVATE $<TARGET_OBJECTS:refrain_hopper_kernels>)
endif()

# refrain_gpu_variant(<id> <family> <template arguments> [BASIC] [HOPPER])
function(refrain_gpu_variant id family arguments)
    if(NOT REFRAIN_ALL_VARIANTS AND NOT "BASIC" IN_LIST ARGN)
        return()
    endif()
    set(target refrain_kernels)
    if("HOPPER" IN_LIST ARGN)
        if(NOT REFRAIN_HAS_HOPPER)
            return()
        endif()
        set(target refrain_hopper_kernels)
    endif()
    string(MAKE_C_IDENTIFIER "${id}" function)
    configure_file(Variant.cu.in "${id}.cu" @ONLY)
    target_sources(${target} PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/${id}.cu")
    set(variant_declarations "${variant_declarations}GpuVariant ${function}();\n" PARENT_SCOPE)
    set(variant_calls "${variant_calls}${function}(), " PARENT_SCOPE)
endfunction()

include(Variants.cmake)
configure_file(VariantList.cpp.in VariantList.cpp @ONLY)

target_sources(refrain_kernels PRIVATE
    FindGpus.cu GpuExecutor.cu GpuIndex.cu GpuStream.cu HostCopier.cu LoadedCode.cu SieveSegments.cu
    "${CMAKE_CURRENT_BINARY_DIR}/VariantList.cpp")
target_link_libraries(refrain_kernels PRIVATE CUDA::cudart_static)
target_compile_options(refrain_kernels PRIVATE ${cuda_options})
