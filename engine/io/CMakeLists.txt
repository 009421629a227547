if(REFRAIN_ARRAYS_ONLY)
    refrain_add_cold_sources(DataSource.cpp bytes/FreeMemory.cpp)
    return()
endif()
target_link_libraries(refrain_engine PRIVATE Refrain::readers ${CMAKE_DL_LIBS})

# What runs for every byte or row of a file.
set(hotSources
    FinishTable.cpp LongTable.cpp ReadNpy.cpp
    bytes/ByteStream.cpp bytes/Decoding.cpp bytes/FreeMemory.cpp bytes/TextStream.cpp bytes/WrappedRows.cpp
    cells/CalendarWords.cpp cells/Numbers.cpp cells/Records.cpp cells/Text.cpp cells/TimeCells.cpp cells/Timestamps.cpp
    parse/ChunkParser.cpp parse/ChunkReader.cpp parse/Marks.cpp parse/PlainRows.cpp parse/ReadRows.cpp
    parse/RowCollector.cpp parse/RowParser.cpp)
set(coldSources
    Clock.cpp DataSource.cpp DefaultColumn.cpp Preview.cpp ReadCells.cpp ReadTable.cpp ReadText.cpp
    detect/AlignedNames.cpp detect/DataStart.cpp detect/DateParts.cpp detect/DayOrderGuess.cpp detect/Detect.cpp
    detect/Header.cpp detect/Layout.cpp detect/Names.cpp detect/NumberColumns.cpp detect/NumberedTime.cpp
    detect/Sample.cpp detect/Separator.cpp detect/TimeColumns.cpp
    formats/Archive.cpp formats/BinaryWorkbook.cpp formats/Containers.cpp formats/Content.cpp formats/CsvLines.cpp
    formats/Json.cpp formats/JsonRecords.cpp formats/JsonValues.cpp formats/Parquet.cpp formats/Sound.cpp
    formats/Workbook.cpp formats/XmlReader.cpp
    layouts/KnownLayouts.cpp layouts/Loggers.cpp layouts/Nem12.cpp layouts/Oscilloscopes.cpp layouts/Plan.cpp
    layouts/Wearables.cpp layouts/Weather.cpp)
if(REFRAIN_edf_FOUND)
    list(APPEND coldSources formats/Edf.cpp)
else()
    list(APPEND coldSources formats/NoEdf.cpp)
endif()
target_sources(refrain_engine PRIVATE ${hotSources})
refrain_add_cold_sources(${coldSources})

set(moduleFolder "${CMAKE_INSTALL_LIBDIR}/refrain")
target_compile_definitions(refrain_engine PRIVATE "REFRAIN_MODULE_FOLDER=\"../${moduleFolder}\"")

# Arrow's own wheel has its C++ libraries and headers, which Debian 12 lacks. packaging/quickstart fetches it.
set(REFRAIN_ARROW "${PROJECT_SOURCE_DIR}/build-arrow/pyarrow" CACHE PATH "The folder pyarrow of an unpacked wheel")
file(GLOB arrowLibraries "${REFRAIN_ARROW}/libarrow.so.*" "${REFRAIN_ARROW}/libparquet.so.*")
if(NOT arrowLibraries)
    message(STATUS "Refrain: building without Parquet (no Arrow in ${REFRAIN_ARROW})")
    return()
endif()
add_library(refrain_parquet MODULE formats/ParquetModule.cpp)
target_include_directories(refrain_parquet PRIVATE "${PROJECT_SOURCE_DIR}")
target_include_directories(refrain_parquet SYSTEM PRIVATE "${REFRAIN_ARROW}/include")
target_link_libraries(refrain_parquet PRIVATE ${arrowLibraries})
set_target_properties(refrain_parquet PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${moduleFolder}" INSTALL_RPATH "$ORIGIN")
refrain_light_optimisation(refrain_parquet)
add_dependencies(refrain_engine refrain_parquet)
if(PROJECT_IS_TOP_LEVEL)
    file(GLOB arrowLicences "${REFRAIN_ARROW}-*.dist-info/licenses/*")
    install(TARGETS refrain_parquet LIBRARY DESTINATION "${moduleFolder}" COMPONENT programs)
    install(FILES ${arrowLibraries} DESTINATION "${moduleFolder}" COMPONENT programs)
    install(FILES ${arrowLicences} DESTINATION "${CMAKE_INSTALL_DATAROOTDIR}/doc/refrain/third-party/arrow" COMPONENT programs)
endif()
