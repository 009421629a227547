target_sources(refrain_engine PRIVATE Series.cpp Table.cpp TimeAxis.cpp)
