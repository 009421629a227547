#pragma once

// The report as A4 pages. Any thread may call these, once there is a QGuiApplication for the fonts.

#include "engine/study/Study.h"

#include <iosfwd>
#include <stop_token>

namespace refrain::ui {

/// What writeStudyReport() says, with the plots as pictures. Throws Stopped when asked to stop.
void writeReportPdf(std::ostream& out, const Study& study, const std::stop_token& stop = {});

} // namespace refrain::ui
