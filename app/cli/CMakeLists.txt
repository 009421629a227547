find_package(CLI11 2 REQUIRED)

add_executable(refrain-cli
    AnalyzeCommand.cpp
    AnomaliesCommand.cpp
    BenchCommand.cpp
    CommandLine.cpp
    Computation.cpp
    Console.cpp
    DevicesCommand.cpp
    Flags.cpp
    ForecastCommand.cpp
    ImportFlags.cpp
    InspectCommand.cpp
    Interrupt.cpp
    Output.cpp
    PickingFlags.cpp
    ProfileCommand.cpp
    ProjectCommands.cpp
    QuestionCommand.cpp
    QuestionFlags.cpp
    TextTable.cpp
    TuneCommand.cpp
    VariantsCommand.cpp
    main.cpp)
target_compile_definitions(refrain-cli PRIVATE REFRAIN_VERSION="${PROJECT_VERSION}")
target_link_libraries(refrain-cli PRIVATE refrain_engine CLI11::CLI11 fmt::fmt)
refrain_light_optimisation(refrain-cli)

# These only read arguments, and optimising CLI11 would triple their compile time.
if(NOT MSVC)
    set_source_files_properties(CommandLine.cpp Flags.cpp ImportFlags.cpp QuestionFlags.cpp PROPERTIES COMPILE_OPTIONS -O0)
endif()
