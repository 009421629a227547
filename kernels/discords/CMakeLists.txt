target_sources(refrain_kernels PRIVATE DiscordSearch.cpp NearestBounds.cpp SegmentGaps.cpp SegmentScreen.cpp)
