# Installs the build, moves it, and builds two programs against it: the example, which must agree with the installed
# command line, and the client that is frozen at 0.1, which must print what it printed then.
set(work "${BUILD}/tests/packaging/work")
set(series "${SOURCE}/tests/data/numeric/block_borders.txt")
set(ENV{REFRAIN_TUNING_CACHE} "${work}/tunings.json")

function(run)
    execute_process(COMMAND ${ARGN} OUTPUT_VARIABLE output ECHO_OUTPUT_VARIABLE COMMAND_ERROR_IS_FATAL ANY)
    set(output "${output}" PARENT_SCOPE)
endfunction()

function(build_against_install folder name)
    run("${CMAKE_COMMAND}" -S "${SOURCE}/${folder}" -B "${work}/${name}" -G "${GENERATOR}"
        "-DCMAKE_CXX_COMPILER=${COMPILER}" "-DCMAKE_PREFIX_PATH=${work}/moved")
    run("${CMAKE_COMMAND}" --build "${work}/${name}")
endfunction()

file(REMOVE_RECURSE "${work}")
run("${CMAKE_COMMAND}" --install "${BUILD}" --prefix "${work}/installed")
file(RENAME "${work}/installed" "${work}/moved")

build_against_install(packaging/example example)
run("${work}/moved/bin/refrain-cli" analyze "${series}" --json --no-checkpoint)
string(JSON expected GET "${output}" anomalies 0 position)
run("${work}/example/refrain-example" "${series}")
if(NOT output MATCHES "^A1 starts at ${expected}\\.")
    message(FATAL_ERROR "The example should have found ${expected}, but said: ${output}")
endif()

build_against_install(tests/packaging/client-0.1 client)
run("${work}/client/client" "${work}/client")
file(READ "${SOURCE}/tests/packaging/client-0.1/expected.txt" expected)
if(NOT output STREQUAL expected)
    message(FATAL_ERROR "The client of 0.1 no longer prints tests/packaging/client-0.1/expected.txt.")
endif()
file(REMOVE_RECURSE "${work}")
