add_library(refrain_ui_test_support STATIC WindowDriver.cpp)
target_link_libraries(refrain_ui_test_support PUBLIC refrain_ui refrain_test_support)
refrain_light_optimisation(refrain_ui_test_support)

refrain_add_test(tst_ui_models SOURCES tst_models.cpp LIBRARIES refrain_ui LABELS ui)
refrain_add_test(tst_ui_workbench SOURCES tst_workbench.cpp LIBRARIES refrain_ui_test_support LABELS ui)
# The hint to tune is given once in a process.
refrain_add_test(tst_ui_tuning SOURCES tst_tuning.cpp LIBRARIES refrain_ui_test_support LABELS ui)
# One program, since parsing Qt is most of the time that each would take to build and to lint.
refrain_add_test(tst_ui
    SOURCES ../support/SuitesMain.cpp Recordings.cpp
        tst_import.cpp tst_jobs.cpp tst_kinds.cpp tst_manual.cpp tst_outputs.cpp tst_plots.cpp tst_scores.cpp
        tst_study.cpp tst_window.cpp
    LIBRARIES refrain_ui_test_support refrain_cli_test_support LABELS ui)
set_tests_properties(tst_ui PROPERTIES COST 100)

# Timings depend on the machine, so CTest does not run this.
add_executable(bench_pan_zoom bench_pan_zoom.cpp)
target_link_libraries(bench_pan_zoom PRIVATE refrain_ui_test_support)
refrain_light_optimisation(bench_pan_zoom)

# Takes the pictures of docs/using/tuning.md, with a real sweep.
add_executable(tuning_pictures tuning_pictures.cpp)
target_link_libraries(tuning_pictures PRIVATE refrain_ui_test_support)
refrain_light_optimisation(tuning_pictures)

add_executable(manual_pictures manual_pictures.cpp)
target_link_libraries(manual_pictures PRIVATE refrain_ui_test_support)
refrain_light_optimisation(manual_pictures)
add_dependencies(tst_ui_workbench refrain-cli)
