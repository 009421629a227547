find_package(Qt6 6.4 REQUIRED COMPONENTS Core Test)

add_subdirectory(support)

set(REFRAIN_TEST_SECONDS 600)
if(REFRAIN_SANITIZE)
    # Instrumented kernels are many times slower.
    set(REFRAIN_TEST_SECONDS 1800)
endif()

# refrain_add_test(<name> SOURCES ... [LIBRARIES ...] [LABELS ...]) makes build/bin/<name> and registers it.
# CTest lists a program as skipped when it exits with 77.
function(refrain_add_test name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES;LABELS")
    add_executable(${name} ${arg_SOURCES})
    set_target_properties(${name} PROPERTIES AUTOMOC ON)
    target_link_libraries(${name} PRIVATE refrain_test_support ${arg_LIBRARIES})
    refrain_light_optimisation(${name})
    add_test(NAME ${name} COMMAND ${name})
    # No test may read or write the user's own tunings or checkpoints.
    set(environment QT_QPA_PLATFORM=offscreen "REFRAIN_TUNING_CACHE=${CMAKE_CURRENT_BINARY_DIR}/${name}-tunings.json"
        "REFRAIN_CHECKPOINT_FOLDER=${CMAKE_CURRENT_BINARY_DIR}/${name}-checkpoints")
    set_tests_properties(${name} PROPERTIES
        ENVIRONMENT "${environment}" LABELS "${arg_LABELS}" SKIP_RETURN_CODE 77 TIMEOUT ${REFRAIN_TEST_SECONDS})
endfunction()

add_subdirectory(kernels)
add_subdirectory(engine)
add_subdirectory(cli)
add_subdirectory(packaging)
add_subdirectory(benchmarks)
if(REFRAIN_PYTHON)
    add_subdirectory(python)
endif()
if(REFRAIN_DESKTOP)
    add_subdirectory(ui)
endif()
