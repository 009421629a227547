refrain_add_test(tst_workbench SOURCES main.cpp tst_discords.cpp tst_projects.cpp tst_questions.cpp)
