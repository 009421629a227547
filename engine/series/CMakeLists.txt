target_sources(refrain_engine PRIVATE FillValues.cpp Gaps.cpp Series.cpp Table.cpp TimeAxis.cpp TimeOrder.cpp
    TypicalYear.cpp)
