#include "ui/bridge/TuningRunner.h"

#include "engine/core/Errors.h"
#include "engine/profile/Planner.h"
#include "engine/tuning/SweepArchive.h"
#include "ui/bridge/ProfileRunner.h"
#include "ui/drawable/SeriesData.h"
#include "ui/text/Formatting.h"
#include "ui/text/TuningText.h"

#include <QElapsedTimer>
#include <QFileInfo>

namespace refrain::ui {
namespace {

std::vector<PastSweep> listPastSweeps(const tuning::TuningCache& cache) {
    std::vector<PastSweep> past;
    for (const std::filesystem::path& path : tuning::pastSweeps(cache)) {
        const QFileInfo file(path);
        try {
            past.push_back({file.filePath(), sweepTitle(tuning::loadSweep(path))});
        } catch (const InputError&) {
            past.push_back({file.filePath(), file.fileName()}); // Opening it gives the reason.
        }
    }
    return past;
}

/// Absent for a job that could not run as it stands, which is no reason not to tune.
std::optional<tuning::JobChoices> choicesOf(const OpenJob& open) try {
    return tuning::choicesFor(requestOf(*open.series, open.against.get(), open.choices));
} catch (const InputError&) {
    return std::nullopt;
}

} // namespace

TuningRunner::TuningRunner() {
    speakFor({&m_timingLane, &m_storeLane, &m_openLane});
    connect(&m_timingLane, &JobLane::ended, this, [this] {
        if (std::exchange(m_status, std::nullopt)) {
            reload();
        }
        emit changed();
    });
}

void TuningRunner::tune(tuning::TuneRequest request, std::shared_ptr<const SeriesData> series,
                        std::optional<OpenJob> open) {
    if (series) {
        request.series = series->series.values();
        request.seriesName = series->table->sourceName;
    }
    m_openLane.abandon();
    emit started();
    m_timingLane.start([this, request = std::move(request), series = std::move(series),
                        open = std::move(open)](const JobContext& job) {
        const std::optional<tuning::JobChoices> before = open ? choicesOf(*open) : std::nullopt;
        QElapsedTimer sinceShown;
        const auto observer = [&](const tuning::Sweep& sweep, const tuning::SweepStatus& status) {
            // Painting competes with a CPU's trials, so those are shown less often.
            if (!sinceShown.isValid() ||
                sinceShown.hasExpired(sweep.deviceKind == kernels::DeviceKind::Gpu ? 80 : 300)) {
                sinceShown.start();
                job.deliver([this, copy = std::make_shared<const tuning::Sweep>(sweep), status] {
                    m_status = status;
                    showSweep(copy, {});
                });
            }
        };
        const auto result = std::make_shared<const tuning::TuneResult>(tuning::tune(request, observer, job.stop()));
        job.deliver([this, result] {
            m_status.reset();
            showSweep({result, &result->sweep}, {});
            reload();
            for (const std::string& notice : result->notices) {
                emit noticed(fromUtf8(notice));
            }
        });
        if (before && !result->sweep.stopped) {
            const QString sentence = gainText(
                tuning::measureGain(requestOf(*open->series, open->against.get(), open->choices), *before, job.stop()),
                open->series->table->sourceName);
            job.deliver([this, sentence] { emit gainMeasured(sentence); });
        }
    });
}

void TuningRunner::measure(DeviceChoice device) {
    m_measured.clear();
    emit started();
    m_timingLane.start([this, device](const JobContext& job) {
        const kernels::Device chosen = deviceFor(device);
        const auto report = [&](const kernels::HardwareRate& rate, double) {
            job.deliver([this, rate, name = chosen.name] {
                m_measuredDevice = name;
                m_measured.push_back(rate);
                emit changed();
            });
        };
        kernels::measureHardware(chosen, {0, job.stop(), report});
    });
}

void TuningRunner::open(const QString& path) {
    emit started();
    m_openLane.start([this, path](const JobContext& job) {
        const auto sweep =
            std::make_shared<const tuning::Sweep>(tuning::loadSweep(QFileInfo(path).filesystemFilePath()));
        job.deliver([this, sweep, path] { showSweep(sweep, path); });
    });
}

void TuningRunner::reload() {
    changeCache([](tuning::TuningCache&) {});
}

void TuningRunner::pin(const tuning::DeviceKey& device, const tuning::Target& target,
                       const tuning::Configuration& choice) {
    changeCache([=](tuning::TuningCache& cache) { cache.pin(device, target, choice); });
}

void TuningRunner::reset(const tuning::DeviceKey& device, const std::optional<tuning::Target>& target) {
    changeCache([=](tuning::TuningCache& cache) {
        cache.reset(device, [&](const tuning::Target& entry) { return !target || entry == *target; });
    });
}

void TuningRunner::silenceHint() {
    changeCache([](tuning::TuningCache& cache) { cache.setHint(false); });
}

void TuningRunner::showSweep(std::shared_ptr<const tuning::Sweep> sweep, const QString& path) {
    m_sweep = std::move(sweep);
    m_sweepPath = path;
    m_measured.clear();
    emit changed();
}

void TuningRunner::changeCache(std::function<void(tuning::TuningCache&)> change) {
    m_storeLane.start([this, change = std::move(change)](const JobContext& job) {
        tuning::TuningCache cache;
        change(cache);
        job.deliver([this, list = cache.read(), problem = cache.problem(), past = listPastSweeps(cache)] {
            m_cache = *list;
            m_past = past;
            if (!m_sweep && !past.empty() && !isTiming() && !m_openLane.isBusy()) {
                open(past.front().path);
            }
            if (!problem.empty()) {
                emit noticed(fromUtf8(problem));
            }
            emit pastSweepsChanged();
            emit changed();
        });
    });
}

} // namespace refrain::ui
