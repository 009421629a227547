#pragma once

namespace refrain {

enum class ExportFormat { Csv, Json };

} // namespace refrain
