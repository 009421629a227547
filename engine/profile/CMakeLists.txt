# The shipped tunings are compiled in, as bytes: MSVC limits the length of a string literal.
set(shipped "${PROJECT_SOURCE_DIR}/resources/tunings/tunings.json")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${shipped}")
file(READ "${shipped}" bytes HEX)
string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes "${bytes}")
file(CONFIGURE OUTPUT generated/ShippedTunings.inc CONTENT "@bytes@\n" @ONLY)
set_source_files_properties(TuningLookup.cpp TARGET_DIRECTORY refrain_engine
    PROPERTIES INCLUDE_DIRECTORIES "${CMAKE_CURRENT_BINARY_DIR}/generated")

# g++ slows the FFT by a third when it vectorises it or checks its products for NaN, and vectorises the scan only so.
set_source_files_properties(search/Spectrum.cpp TARGET_DIRECTORY refrain_engine PROPERTIES
    COMPILE_OPTIONS "$<$<CXX_COMPILER_ID:GNU>:-fcx-limited-range;-fno-tree-vectorize>")
set_source_files_properties(search/FftScan.cpp TARGET_DIRECTORY refrain_engine PROPERTIES
    COMPILE_OPTIONS "$<$<CXX_COMPILER_ID:GNU>:-fno-math-errno;-fno-trapping-math>")
