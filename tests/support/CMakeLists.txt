add_library(refrain_test_support STATIC AwkwardSeries.cpp BruteForce.cpp DistanceMatrix.cpp TestData.cpp)
target_compile_definitions(refrain_test_support PRIVATE REFRAIN_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(refrain_test_support PUBLIC refrain_engine fmt::fmt Qt6::Test)
target_compile_definitions(refrain_test_support INTERFACE
    $<$<NOT:$<BOOL:${REFRAIN_edf_FOUND}>>:REFRAIN_LACKS_EDF> $<$<NOT:$<BOOL:${REFRAIN_xlsxwriter_FOUND}>>:REFRAIN_LACKS_XLSX_WRITER>)
