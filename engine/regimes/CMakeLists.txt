target_sources(refrain_engine PRIVATE Links.cpp PlainShifts.cpp Traffic.cpp)
refrain_add_cold_sources(Naming.cpp Segmentation.cpp)
