target_sources(refrain_engine PRIVATE Findings.cpp Occurrences.cpp Shape.cpp SuggestWindow.cpp)
