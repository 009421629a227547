target_sources(refrain_engine PRIVATE Chain.cpp Channels.cpp Discords.cpp DistanceScanner.cpp Findings.cpp
    KthNeighbour.cpp Mask.cpp Matches.cpp Occurrences.cpp PanProfile.cpp Regimes.cpp Shape.cpp Snippets.cpp
    SuggestWindow.cpp Task.cpp TopDiscords.cpp WindowLength.cpp)
