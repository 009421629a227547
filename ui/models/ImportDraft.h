// A source and the choices for reading it, with whatever the last attempt found out.
#pragma once

#include "engine/io/ImportReport.h"
#include "engine/study/Source.h"

#include <QString>
#include <QStringList>

#include <cstdint>
#include <optional>

namespace refrain::ui {

/// What a file is read for.
enum class Purpose {
    Open,      ///< It begins a new study.
    Add,       ///< It joins the study.
    Replace,   ///< It takes the place of a source: the same file with other options, or where it now lies.
    Reference, ///< The current series is compared with it.
    Parameter, ///< It is an analysis's own second series.
    Normal,    ///< It is the reference for the current series' anomalies.
};

/// What is asked for along with a file.
struct StartingChoices {
    QString column = {}; ///< A name or a position. Empty: the default column.
    std::optional<std::int64_t> window = std::nullopt;
    Purpose purpose = Purpose::Open;
    SourceId replaced = 0;     ///< For Replace.
    std::string analysis = {}; ///< For Parameter.
    QStringList joined = {};   ///< Files that follow it end to end, after any that a replaced source has.
    bool fromFolder = false;   ///< The next two then replace what the series had.
    bool allColumns = false;
    std::optional<Source> normal = std::nullopt; ///< The reference for its anomalies.
};

struct ImportDraft {
    DataSource source;
    ImportOptions options = {};              ///< Only what the user chose.
    std::optional<ImportReport> report = {}; ///< From reading the whole source with these options.
    QString error = {};                      ///< Why reading the whole source with these options failed.
    StartingChoices choices = {};
};

} // namespace refrain::ui
