add_library(refrain_network_checks STATIC NetworkCase.cpp NetworkChecks.cpp)
set_target_properties(refrain_network_checks PROPERTIES AUTOMOC ON)
target_link_libraries(refrain_network_checks PUBLIC refrain_test_support)
refrain_light_optimisation(refrain_network_checks)

# tst_forecast runs the same checks on the CPU.
refrain_add_test(tst_gpu_forecast SOURCES tst_gpu_forecast.cpp LIBRARIES refrain_network_checks LABELS gpu)
