target_sources(refrain_kernels PRIVATE NearestSketch.cpp)
if(REFRAIN_HAS_CUDA)
    target_sources(refrain_kernels PRIVATE GpuSketches.cu)
    # Only the multiply-adds that the CPU fuses may be fused.
    set_source_files_properties(GpuSketches.cu TARGET_DIRECTORY refrain_kernels PROPERTIES COMPILE_OPTIONS -fmad=false)
else()
    target_sources(refrain_kernels PRIVATE NoGpuSketches.cpp)
endif()
