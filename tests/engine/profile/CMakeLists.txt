refrain_add_test(tst_profile SOURCES tst_profile.cpp LABELS threads)
