target_sources(refrain_engine PRIVATE ComputeProfile.cpp DefaultVariant.cpp Planner.cpp RoundSchedule.cpp)
