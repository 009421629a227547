refrain_add_cold_sources(Ranking.cpp SweepArchive.cpp Target.cpp TuningCache.cpp TuningJson.cpp)
