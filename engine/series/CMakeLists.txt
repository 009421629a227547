target_sources(refrain_engine PRIVATE CalendarStep.cpp FillValues.cpp Gaps.cpp JoinTables.cpp Series.cpp Table.cpp TimeAxis.cpp TimeOrder.cpp
    TypicalYear.cpp)
