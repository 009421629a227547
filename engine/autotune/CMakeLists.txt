target_sources(refrain_engine PRIVATE Reference.cpp)
refrain_add_cold_sources(Search.cpp TrialRunner.cpp Tuner.cpp)
