// A source and the choices for reading it, with whatever the last attempt found out.
#pragma once

#include "engine/io/DataSource.h"
#include "engine/io/ImportReport.h"

#include <QString>

#include <cstdint>
#include <optional>

namespace refrain::ui {

/// What the command line may ask for along with a file.
struct StartingChoices {
    QString column; ///< A name or a position. Empty: the first numeric column.
    std::optional<std::int64_t> window;
};

struct ImportDraft {
    DataSource source;
    ImportOptions options = {};              ///< Only what the user chose.
    std::optional<ImportReport> report = {}; ///< From reading the whole source with these options.
    QString error = {};                      ///< Why reading the whole source with these options failed.
    StartingChoices choices = {};
};

} // namespace refrain::ui
