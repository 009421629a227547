target_sources(refrain_engine PRIVATE ComputeProfile.cpp Planner.cpp RoundSchedule.cpp)
