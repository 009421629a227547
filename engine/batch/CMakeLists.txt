target_sources(refrain_engine PRIVATE BatchExport.cpp DataFiles.cpp FileSummary.cpp)
