target_sources(refrain_engine PRIVATE ComputeProfile.cpp DefaultVariant.cpp EmptyProfile.cpp Planner.cpp RoundSchedule.cpp)
