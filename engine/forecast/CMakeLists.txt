target_sources(refrain_engine PRIVATE
    Forecast.cpp Lags.cpp LinearTerm.cpp Model.cpp NetworkTraining.cpp ScaledSeries.cpp Training.cpp)
