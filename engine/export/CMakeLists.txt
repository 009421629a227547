target_sources(refrain_engine PRIVATE AtomicFile.cpp CsvText.cpp FindingsExport.cpp JsonParts.cpp JsonWriter.cpp
    ProfileExport.cpp)
