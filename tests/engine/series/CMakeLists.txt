refrain_add_test(tst_series SOURCES tst_series.cpp)
