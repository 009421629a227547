refrain_add_test(tst_job SOURCES tst_job.cpp LABELS threads)
