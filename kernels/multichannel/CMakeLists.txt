target_sources(refrain_kernels PRIVATE SlidingSums.cpp)
