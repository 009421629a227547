add_executable(refrain main.cpp)
target_link_libraries(refrain PRIVATE refrain_ui refrain_large_pages)
target_compile_definitions(refrain PRIVATE REFRAIN_VERSION="${PROJECT_VERSION}")
refrain_light_optimisation(refrain)
