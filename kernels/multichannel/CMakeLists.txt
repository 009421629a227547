target_sources(refrain_kernels PRIVATE ChannelFacts.cpp ChannelProfile.cpp ChannelSchedule.cpp CpuChannels.cpp
    SlidingSums.cpp)
if(REFRAIN_HAS_CUDA)
    target_sources(refrain_kernels PRIVATE GpuChannels.cu)
else()
    target_sources(refrain_kernels PRIVATE NoGpuChannels.cpp)
endif()
# Without this g++ keeps the walk's minima and maxima as branches, and does not vectorise it.
set_source_files_properties(CpuChannels.cpp TARGET_DIRECTORY refrain_kernels PROPERTIES
    COMPILE_OPTIONS "$<$<CXX_COMPILER_ID:GNU>:-fno-trapping-math>")
