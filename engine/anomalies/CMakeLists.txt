target_sources(refrain_engine PRIVATE Anomalies.cpp AnomalyExport.cpp CommonScale.cpp Detectors.cpp Merge.cpp)
