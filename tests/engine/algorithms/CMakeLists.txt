refrain_add_test(tst_analysis SOURCES tst_analysis.cpp)
