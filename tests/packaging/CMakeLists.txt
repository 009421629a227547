get_target_property(layers refrain_engine REFRAIN_LAYERS)
add_test(NAME tst_layers
    COMMAND "${CMAKE_COMMAND}" "-DSOURCE=${PROJECT_SOURCE_DIR}" "-DLAYERS=${layers}" -P "${CMAKE_CURRENT_SOURCE_DIR}/Layers.cmake")

# An instrumented library cannot be linked into a plain program.
if(NOT REFRAIN_SANITIZE AND PROJECT_IS_TOP_LEVEL)
    add_test(NAME tst_installed_engine
        COMMAND "${CMAKE_COMMAND}" "-DSOURCE=${PROJECT_SOURCE_DIR}" "-DBUILD=${PROJECT_BINARY_DIR}"
            "-DCOMPILER=${CMAKE_CXX_COMPILER}" "-DGENERATOR=${CMAKE_GENERATOR}" -P "${CMAKE_CURRENT_SOURCE_DIR}/InstalledEngine.cmake")
endif()
