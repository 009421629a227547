# Found by pattern, so that a new analysis's test needs no line here.
file(GLOB suites CONFIGURE_DEPENDS tst_*.cpp)
refrain_add_test(tst_analyses SOURCES ../../support/SuitesMain.cpp ${suites}
    LIBRARIES refrain_cli_test_support Eigen3::Eigen)
