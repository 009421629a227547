target_sources(refrain_engine PRIVATE ReadTable.cpp)
