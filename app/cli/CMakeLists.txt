find_package(CLI11 2 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS [A-Z]*.cpp)
add_library(refrain_commands STATIC ${sources})
target_compile_definitions(refrain_commands PRIVATE REFRAIN_VERSION="${PROJECT_VERSION}")
target_link_libraries(refrain_commands PUBLIC refrain_engine PRIVATE CLI11::CLI11 fmt::fmt)
refrain_light_optimisation(refrain_commands)

add_executable(refrain-cli main.cpp)
target_link_libraries(refrain-cli PRIVATE refrain_commands refrain_large_pages)

# These only read arguments, and optimising CLI11 would triple their compile time.
if(NOT MSVC)
    set_source_files_properties(CommandLine.cpp Flags.cpp ImportFlags.cpp ParameterFlags.cpp PROPERTIES COMPILE_OPTIONS -O0)
endif()
