add_library(refrain_kernels INTERFACE)
target_include_directories(refrain_kernels INTERFACE "${PROJECT_SOURCE_DIR}")
