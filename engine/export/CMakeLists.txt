target_sources(refrain_engine PRIVATE ForecastExport.cpp JsonParts.cpp ProfileExport.cpp SvgPlot.cpp)
refrain_add_cold_sources(EventsExport.cpp MainListsExport.cpp ReportSections.cpp ResultExport.cpp StudyReport.cpp)
