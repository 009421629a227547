add_library(refrain_test_support STATIC AwkwardSeries.cpp BruteForce.cpp DistanceMatrix.cpp TestData.cpp)
target_compile_definitions(refrain_test_support PRIVATE REFRAIN_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(refrain_test_support PUBLIC refrain_engine fmt::fmt Qt6::Test)
