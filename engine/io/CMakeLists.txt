find_package(ZLIB REQUIRED GLOBAL)
target_link_libraries(refrain_engine PRIVATE ZLIB::ZLIB)

# What runs for every byte or row of a file.
set(hotSources
    FinishTable.cpp ReadNpy.cpp
    bytes/ByteStream.cpp bytes/FreeMemory.cpp bytes/TextStream.cpp bytes/WrappedRows.cpp
    cells/CalendarWords.cpp cells/Numbers.cpp cells/Records.cpp cells/Text.cpp cells/TimeCells.cpp cells/Timestamps.cpp
    parse/ChunkParser.cpp parse/ChunkReader.cpp parse/PlainRows.cpp parse/ReadRows.cpp parse/RowCollector.cpp
    parse/RowParser.cpp)
set(coldSources
    DataSource.cpp Preview.cpp ReadTable.cpp ReadText.cpp
    detect/DataStart.cpp detect/DayOrderGuess.cpp detect/Detect.cpp detect/Header.cpp detect/Layout.cpp
    detect/Names.cpp detect/NumberColumns.cpp detect/NumberedTime.cpp detect/Sample.cpp detect/Separator.cpp
    detect/TimeColumns.cpp)
target_sources(refrain_engine PRIVATE ${hotSources})
refrain_add_cold_sources(${coldSources})
