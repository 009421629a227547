target_sources(refrain_engine PRIVATE Backlog.cpp ComputeProfile.cpp DefaultVariant.cpp EmptyProfile.cpp Excerpt.cpp
    JobLedger.cpp JobReporter.cpp MergeProfiles.cpp Planner.cpp ProfileJob.cpp Room.cpp Worker.cpp)
