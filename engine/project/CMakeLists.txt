target_sources(refrain_engine PRIVATE OpenProject.cpp ProjectCheck.cpp ProjectFile.cpp Report.cpp SvgPlot.cpp)
