#pragma once

// Analyses every data file of a folder in the background, and ranks the files by how odd they are and by their top
// anomaly.

#include "engine/batch/FileSummary.h"
#include "engine/study/Source.h"
#include "ui/bridge/JobLane.h"

namespace refrain::ui {

class ProfileRunner;

/// Throws InputError when there is none.
QStringList dataFilesIn(const QString& folder);

class FolderRunner : public Runner {
    Q_OBJECT

public:
    struct Choices {
        QString folder = {}; ///< Empty for none.
        bool allColumns = true;
        QString normal = {}; ///< The path of the file that is the normal for all. Empty for none.
        bool operator==(const Choices&) const = default;
    };

    explicit FolderRunner(const ProfileRunner& profiles);

    void survey(const Choices& choices);
    /// The files so far stay ranked.
    void stop() { m_lane.requestStop(); }
    [[nodiscard]] bool isBusy() const { return m_lane.isBusy(); }

    [[nodiscard]] const Choices& choices() const { return m_choices; }
    /// Their paths, in order of name. The subfolders count only when the folder itself has no data file.
    [[nodiscard]] const QStringList& files() const { return m_files; }
    /// Of those that are done. The normal one is not among them.
    [[nodiscard]] const std::vector<FileSummary>& ranked() const { return m_ranked; }
    /// Absent until it has been read.
    [[nodiscard]] const std::optional<Source>& normal() const { return m_normal; }

signals:
    void changed();

private:
    const ProfileRunner& m_profiles;
    Choices m_choices;
    QStringList m_files;
    std::vector<FileSummary> m_ranked;
    std::optional<Source> m_normal;
    JobLane m_lane;
};

} // namespace refrain::ui
