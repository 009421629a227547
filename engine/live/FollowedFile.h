// Keeps a source of a study in step with a text file that is still being written.
#pragma once

#include "engine/live/FileTail.h"
#include "engine/live/LineReader.h"
#include "engine/live/Watcher.h"
#include "engine/study/Study.h"

namespace refrain {

struct Growth {
    Source source;                      ///< With the rows so far. After a truncation or a rotation it holds their text.
    std::optional<KeptProfile> profile; ///< Absent when the one that was known could not be extended.
    std::vector<Novelty> news;          ///< Among the rows that are new, in positions of the table.
};

/// For one thread at a time.
class FollowedFile {
public:
    /// Throws InputError for a source that is not one file of plain text.
    FollowedFile(const Source& source, SeriesDef series, std::int64_t window);

    /// Absent when no row has come since the last call that gave any. `known` is null, or of any table so far. Throws
    /// InputError and Stopped.
    std::optional<Growth> look(const KeptProfile* known, const Task& task);

private:
    bool readOn();
    Table tableSoFar(const std::stop_token& stop);
    Table importWhole(const std::stop_token& stop);
    Table finishedRows(const std::stop_token& stop);
    std::vector<Novelty> watch(std::span<const double> values, const TimeAxis& time, const Task& task);

    Source m_source;
    SeriesDef m_series;
    FileTail m_tail;
    std::string m_text;
    bool m_hasRestarted = false;
    std::optional<LineReader> m_reader; ///< Absent while it cannot stand in for the importer.
    ImportOptions m_detected;
    std::vector<Message> m_importNotices; ///< Those about the text, which only the importer gives.
    std::size_t m_parsedBytes = 0;
    std::size_t m_nextCheck = 0; ///< The size of the text at which the reader is next compared with the importer.
    Watcher m_watcher;
    std::int64_t m_watched = 0;
    std::int64_t m_knownAtStart;
    std::int64_t m_unchangedFrom; ///< Every table with this many rows or more is the start of the present one.
};

} // namespace refrain
