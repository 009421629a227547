target_sources(refrain_engine PRIVATE ProfileExport.cpp ScoresExport.cpp SvgPlot.cpp)
refrain_add_cold_sources(ReportSections.cpp ResultJson.cpp ResultSheets.cpp StudyReport.cpp)
