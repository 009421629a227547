find_package(CLI11 2 REQUIRED)

add_library(refrain_commands STATIC
    AnalysisCommand.cpp
    AnalyzeCommand.cpp
    BatchCommand.cpp
    BenchCommand.cpp
    CommandLine.cpp
    Computation.cpp
    Console.cpp
    DevicesCommand.cpp
    EventsCommand.cpp
    FlagHints.cpp
    Flags.cpp
    ForecastCommand.cpp
    ImportFlags.cpp
    InspectCommand.cpp
    Interrupt.cpp
    Output.cpp
    ParameterFlags.cpp
    ProfileCommand.cpp
    ProjectCommands.cpp
    ResultText.cpp
    TextTable.cpp
    TuneCommand.cpp
    VariantsCommand.cpp
    WatchCommand.cpp)
target_compile_definitions(refrain_commands PRIVATE REFRAIN_VERSION="${PROJECT_VERSION}")
target_link_libraries(refrain_commands PUBLIC refrain_engine PRIVATE CLI11::CLI11 fmt::fmt)
refrain_light_optimisation(refrain_commands)

add_executable(refrain-cli main.cpp)
target_link_libraries(refrain-cli PRIVATE refrain_commands)

# These only read arguments, and optimising CLI11 would triple their compile time.
if(NOT MSVC)
    set_source_files_properties(CommandLine.cpp Flags.cpp ImportFlags.cpp ParameterFlags.cpp PROPERTIES COMPILE_OPTIONS -O0)
endif()
