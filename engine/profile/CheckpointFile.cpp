#include "engine/profile/CheckpointFile.h"

#include "engine/core/Paths.h"
#include "engine/profile/EmptyProfile.h"

#include <fmt/format.h>
#include <zlib.h>

#include <bit>
#include <cmath>
#include <fstream>
#include <limits>

namespace refrain {
namespace {

static_assert(std::endian::native == std::endian::little, "Checkpoints are stored little-endian.");

constexpr std::string_view checkpointMagic = "RFRNCKPT";

/// Every member takes eight bytes, so there is no padding.
struct StoredHeader {
    SeriesDigest series;
    SeriesDigest against;
    std::int64_t window = 0;
    std::int64_t kind = 0;
    std::int64_t metric = 0;
    std::int64_t precision = 0;
    std::int64_t neighbours = 0;
    std::int64_t summaryRows = 0;
    std::int64_t summaryColumns = 0;
    double threshold = 0; ///< NaN for none.
    double shareDone = 0;
    std::uint64_t patches = 0;
};
static_assert(sizeof(StoredHeader) == 112 && sizeof(kernels::Patch) == 32 &&
              sizeof(kernels::MatrixSummary::Cell) == 24);

template <typename Value>
std::uint32_t checksumOfBlock(std::span<Value> values, std::uint32_t before = 0) {
    return static_cast<std::uint32_t>(
        crc32_z(before, reinterpret_cast<const Bytef*>(values.data()), values.size_bytes()));
}

template <typename Value>
void writeRaw(std::ostream& out, std::span<Value> values) {
    out.write(reinterpret_cast<const char*>(values.data()), static_cast<std::streamsize>(values.size_bytes()));
}

template <typename Value>
void writeBlock(std::ostream& out, std::span<Value> values, const std::stop_token& stop = {}) {
    std::uint32_t checksum = 0;
    while (!values.empty()) {
        throwIfStopped(stop);
        const std::span<Value> part = values.first(std::min<std::size_t>(values.size(), 1 << 20));
        checksum = checksumOfBlock(part, checksum);
        writeRaw(out, part);
        values = values.subspan(part.size());
    }
    writeRaw(out, std::span(&checksum, 1));
}

class CheckpointReader {
public:
    explicit CheckpointReader(const std::filesystem::path& path) : m_name(utf8Of(path)) {
        std::error_code error;
        m_size = std::filesystem::file_size(path, error);
        if (!error) {
            m_file.open(path, std::ios::binary);
        }
        if (!m_file.is_open()) {
            throw InputError(fmt::format(
                "The checkpoint \"{}\" cannot be read. Check that it is a file, and its permissions.", m_name));
        }
        std::string magic(std::min<std::uintmax_t>(checkpointMagic.size(), m_size), '\0');
        if (readRaw(std::span(magic)); !checkpointMagic.starts_with(magic)) {
            throw InputError(
                fmt::format("\"{}\" is not a Refrain checkpoint, so it is left alone. Choose another name.", m_name));
        }
        std::uint32_t version = 0;
        if (readRaw(std::span(&version, 1)); version > checkpointFormatVersion) {
            throw InputError(fmt::format(
                "The checkpoint \"{}\" has format {}, and this Refrain reads up to {}. Use a later Refrain.", m_name,
                version, checkpointFormatVersion));
        }
        readBlock(std::span(&m_stored, 1));
        if (static_cast<std::uint64_t>(m_stored.kind) >= kernels::allProfileKinds.size() ||
            static_cast<std::uint64_t>(m_stored.precision) >= kernels::allPrecisions.size() ||
            m_stored.patches > m_size / sizeof(kernels::Patch)) {
            refuseDamage();
        }
    }

    [[nodiscard]] CheckpointHeader header() const {
        const ProfileSpec spec{static_cast<ProfileKind>(m_stored.kind),
                               m_stored.metric == 0 ? Metric::Normalised : Metric::Plain,
                               static_cast<int>(m_stored.neighbours),
                               std::isnan(m_stored.threshold) ? std::nullopt : std::optional(m_stored.threshold),
                               static_cast<int>(m_stored.summaryRows),
                               static_cast<int>(m_stored.summaryColumns)};
        return {{m_stored.series, m_stored.against, m_stored.window, spec, static_cast<Precision>(m_stored.precision)},
                m_stored.shareDone};
    }

    JobProgress progress(const JobIdentity& identity, const kernels::JoinProblem& problem) {
        if (header().identity != identity) {
            throw InputError(fmt::format("The checkpoint \"{}\" belongs to another job: it was made with {}. Run that "
                                         "job, choose another checkpoint, or delete this one.",
                                         m_name, describeDifference(header().identity, identity)));
        }
        Patches left(m_stored.patches);
        Profile profile = emptyProfile(problem);
        readBlock(std::span(left));
        readBlock(std::span(profile.distance));
        readBlock(std::span(profile.index));
        readBlock(std::span(profile.sum));
        readBlock(std::span(profile.summary.cells));
        return {std::move(profile), std::move(left)};
    }

private:
    [[noreturn]] void refuseDamage() const {
        throw DamagedCheckpoint(fmt::format("The checkpoint \"{}\" is damaged or cut short.", m_name));
    }

    template <typename Value>
    void readRaw(std::span<Value> values) {
        if (!m_file.read(reinterpret_cast<char*>(values.data()), static_cast<std::streamsize>(values.size_bytes()))) {
            refuseDamage();
        }
    }

    template <typename Value>
    void readBlock(std::span<Value> values) {
        std::uint32_t checksum = 0;
        readRaw(values);
        readRaw(std::span(&checksum, 1));
        if (checksum != checksumOfBlock(values)) {
            refuseDamage();
        }
    }

    std::string m_name;
    std::uintmax_t m_size = 0;
    std::ifstream m_file;
    StoredHeader m_stored;
};

} // namespace

void writeCheckpoint(std::ostream& out, const CheckpointHeader& header, const Profile& profile, const Patches& left,
                     const std::stop_token& stop) {
    const auto& [series, against, window, spec, precision] = header.identity;
    const StoredHeader stored{series,
                              against,
                              window,
                              static_cast<std::int64_t>(spec.kind),
                              static_cast<std::int64_t>(spec.metric),
                              static_cast<std::int64_t>(precision),
                              spec.neighbours,
                              spec.summaryRows,
                              spec.summaryColumns,
                              spec.threshold.value_or(std::numeric_limits<double>::quiet_NaN()),
                              header.shareDone,
                              left.size()};
    out << checkpointMagic;
    writeRaw(out, std::span(&checkpointFormatVersion, 1));
    writeBlock(out, std::span(&stored, 1));
    writeBlock(out, std::span(left));
    writeBlock(out, std::span(profile.distance), stop);
    writeBlock(out, std::span(profile.index), stop);
    writeBlock(out, std::span(profile.sum), stop);
    writeBlock(out, std::span(profile.summary.cells));
}

CheckpointHeader readCheckpointHeader(const std::filesystem::path& path) {
    return CheckpointReader(path).header();
}

JobProgress readCheckpoint(const std::filesystem::path& path, const JobIdentity& identity,
                           const kernels::JoinProblem& problem) {
    return CheckpointReader(path).progress(identity, problem);
}

} // namespace refrain
