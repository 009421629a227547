target_sources(refrain_engine PRIVATE AtomicFile.cpp CsvText.cpp FileLock.cpp JsonWriter.cpp)
