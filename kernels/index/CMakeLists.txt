target_sources(refrain_kernels PRIVATE Axes.cpp Indexer.cpp ScanPlan.cpp)
