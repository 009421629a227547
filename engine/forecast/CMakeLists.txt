target_sources(refrain_engine PRIVATE
    Forecast.cpp ForecastExport.cpp Lags.cpp LinearTerm.cpp Model.cpp NetworkTraining.cpp ScaledSeries.cpp Training.cpp)
