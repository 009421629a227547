refrain_add_test(tst_forecast
    SOURCES main.cpp tst_anomalies.cpp tst_forecast_commands.cpp tst_forecaster.cpp
    LIBRARIES refrain_cli_test_support refrain_network_checks)
