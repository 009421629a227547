# Built with the tests, but not run by CTest: timings are no pass or fail.
add_executable(bench_workloads bench_workloads.cpp Workloads.cpp)
target_link_libraries(bench_workloads PRIVATE refrain_test_support)
refrain_light_optimisation(bench_workloads)

add_executable(bench_discords bench_discords.cpp Workloads.cpp)
target_link_libraries(bench_discords PRIVATE refrain_test_support)
refrain_light_optimisation(bench_discords)

add_executable(bench_training_step bench_training_step.cpp)
target_link_libraries(bench_training_step PRIVATE refrain_network_checks)
refrain_light_optimisation(bench_training_step)

add_executable(bench_stop bench_stop.cpp)
target_link_libraries(bench_stop PRIVATE refrain_engine)
refrain_light_optimisation(bench_stop)

add_executable(anomaly_features anomaly_features.cpp)
target_link_libraries(anomaly_features PRIVATE refrain_engine)
refrain_light_optimisation(anomaly_features)

add_executable(bench_long_job bench_long_job.cpp)
target_link_libraries(bench_long_job PRIVATE refrain_test_support)
