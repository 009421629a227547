target_sources(refrain_engine PRIVATE Lookup.cpp Reference.cpp Search.cpp Standings.cpp SweepArchive.cpp Target.cpp
    TrialRunner.cpp Tuner.cpp TuningCache.cpp TuningJson.cpp)

# The shipped tunings are compiled in, as bytes: MSVC limits the length of a string literal.
set(shipped "${PROJECT_SOURCE_DIR}/resources/tunings/tunings.json")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${shipped}")
file(READ "${shipped}" bytes HEX)
string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes "${bytes}")
file(CONFIGURE OUTPUT generated/ShippedTunings.inc CONTENT "@bytes@\n" @ONLY)
set_source_files_properties(Lookup.cpp TARGET_DIRECTORY refrain_engine
    PROPERTIES INCLUDE_DIRECTORIES "${CMAKE_CURRENT_BINARY_DIR}/generated")

# Only the reference has hot loops, and the rest compiles in half the time at -O1.
if(NOT MSVC)
    set_source_files_properties(Lookup.cpp Search.cpp Standings.cpp SweepArchive.cpp Target.cpp TrialRunner.cpp
        Tuner.cpp TuningCache.cpp TuningJson.cpp TARGET_DIRECTORY refrain_engine
        PROPERTIES COMPILE_OPTIONS "$<$<CONFIG:Release>:-O1>")
endif()
