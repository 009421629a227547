target_sources(refrain_engine PRIVATE BenchSeries.cpp SampleSignals.cpp Samples.cpp)
