refrain_add_test(tst_export SOURCES tst_export.cpp)
