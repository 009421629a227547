refrain_add_cold_sources(BatchExport.cpp DataFiles.cpp FileSummary.cpp)
