#include "engine/profile/Checkpoints.h"

#include "engine/core/Paths.h"

#include <fmt/format.h>

#include <utility>

namespace refrain {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view checkpointExtension = ".refrain-checkpoint";
constexpr std::chrono::days checkpointLifetime{30};

fs::path fileNameOf(const JobIdentity& identity) {
    const ProfileSpec& spec = identity.spec;
    const std::vector<double> rest{static_cast<double>(identity.against.checksum >> 32U),
                                   static_cast<double>(identity.against.checksum & 0xFFFFFFFFU),
                                   static_cast<double>(spec.metric),
                                   static_cast<double>(identity.precision),
                                   static_cast<double>(spec.neighbours),
                                   static_cast<double>(spec.summaryRows),
                                   static_cast<double>(spec.summaryColumns),
                                   spec.threshold.value_or(-2)};
    return fmt::format("{:016x}-{}-{}-{:08x}{}", identity.series.checksum, identity.window, nameOf(spec.kind),
                       digestOf(rest).checksum >> 32U, checkpointExtension);
}

/// Newest first.
std::vector<std::pair<fs::file_time_type, fs::path>> checkpointsIn(const fs::path& folder) {
    std::vector<std::pair<fs::file_time_type, fs::path>> found;
    std::error_code error;
    for (fs::directory_iterator entry(folder, error); entry != fs::directory_iterator(); entry.increment(error)) {
        if (const fs::file_time_type time = entry->last_write_time(error);
            !error && entry->path().extension() == checkpointExtension) {
            found.emplace_back(time, entry->path());
        }
    }
    std::ranges::sort(found, std::greater());
    return found;
}

} // namespace

fs::path defaultCheckpointFolder() {
    if (fs::path chosen = pathInVariable("REFRAIN_CHECKPOINT_FOLDER"); !chosen.empty()) {
        return chosen;
    }
    const fs::path caches = platformCacheFolder();
    return caches.empty() ? caches : caches / "checkpoints";
}

fs::path Checkpoints::claim(const JobIdentity& identity) {
    const std::lock_guard lock(m_mutex);
    if (m_claimed.empty() && !m_options.file.empty()) {
        return m_claimed.emplace_back(m_options.file);
    }
    return m_options.folder.empty() ? fs::path() : m_claimed.emplace_back(m_options.folder / fileNameOf(identity));
}

void Checkpoints::discard() {
    const std::lock_guard lock(m_mutex);
    for (const fs::path& path : std::exchange(m_claimed, {})) {
        std::error_code ignored;
        fs::remove(path, ignored);
    }
}

std::optional<CheckpointHeader> Checkpoints::latestFor(std::span<const double> series,
                                                       std::span<const double> against) const {
    std::optional<std::pair<SeriesDigest, SeriesDigest>> digests;
    for (const auto& [time, path] : checkpointsIn(m_options.folder)) {
        CheckpointHeader header;
        try {
            header = readCheckpointHeader(path);
        } catch (const InputError&) {
            continue; // Its own job reports it.
        }
        if (header.identity.series.length != std::ssize(series)) {
            continue;
        }
        if (!digests) {
            digests.emplace(digestOf(series), against.empty() ? SeriesDigest() : digestOf(against));
        }
        if (*digests == std::pair(header.identity.series, header.identity.against)) {
            return header;
        }
    }
    return std::nullopt;
}

void Checkpoints::prepareFolder() const {
    std::error_code ignored;
    fs::create_directories(m_options.folder, ignored);
    for (const auto& [time, path] : checkpointsIn(m_options.folder)) {
        if (fs::file_time_type::clock::now() - time > checkpointLifetime) {
            fs::remove(path, ignored);
        }
    }
}

} // namespace refrain
