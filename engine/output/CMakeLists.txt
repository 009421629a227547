target_sources(refrain_engine PRIVATE AtomicFile.cpp CsvText.cpp FileLock.cpp JsonWriter.cpp)
refrain_add_cold_sources(Sheet.cpp TemporaryFile.cpp)
