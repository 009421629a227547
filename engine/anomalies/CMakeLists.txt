target_sources(refrain_engine PRIVATE Anomalies.cpp CommonScale.cpp Detectors.cpp Merge.cpp)
