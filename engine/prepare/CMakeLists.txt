refrain_add_cold_sources(BandPass.cpp Formula.cpp Preparation.cpp Resample.cpp ValueSteps.cpp)
