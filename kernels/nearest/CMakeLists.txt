target_sources(refrain_kernels PRIVATE NearestSketch.cpp)
