target_sources(refrain_engine PRIVATE CheckpointFile.cpp CheckpointKeeper.cpp Checkpoints.cpp JobIdentity.cpp)
