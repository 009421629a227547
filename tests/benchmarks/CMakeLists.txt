# Built with the tests, but not run by CTest: timings are no pass or fail.
add_executable(bench_workloads bench_workloads.cpp Workloads.cpp)
target_link_libraries(bench_workloads PRIVATE refrain_test_support)
refrain_light_optimisation(bench_workloads)
