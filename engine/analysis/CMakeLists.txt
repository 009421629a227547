target_sources(refrain_engine PRIVATE Discords.cpp DistanceScanner.cpp Findings.cpp KthNeighbour.cpp Mask.cpp
    Occurrences.cpp Shape.cpp SuggestWindow.cpp Task.cpp WindowLength.cpp)
