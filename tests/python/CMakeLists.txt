add_test(NAME tst_python COMMAND "${REFRAIN_PYTHON_PROGRAM}" -B -m pytest -q -rs -p no:cacheprovider "${CMAKE_CURRENT_SOURCE_DIR}")
set(environment "PYTHONPATH=${PROJECT_BINARY_DIR}/python" "REFRAIN_CLI=$<TARGET_FILE:refrain-cli>"
    "REFRAIN_TUNING_CACHE=${CMAKE_CURRENT_BINARY_DIR}/tunings.json")
set_tests_properties(tst_python PROPERTIES ENVIRONMENT "${environment}" TIMEOUT ${REFRAIN_TEST_SECONDS})
