refrain_add_cold_sources(Container.cpp OpenStudy.cpp ProjectFile.cpp ResultChecks.cpp)
