target_sources(refrain_engine PRIVATE ForecastExport.cpp JsonParts.cpp ProfileExport.cpp SvgPlot.cpp)
refrain_add_cold_sources(MainListsExport.cpp ResultExport.cpp StudyReport.cpp)
