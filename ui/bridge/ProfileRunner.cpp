#include "ui/bridge/ProfileRunner.h"

#include "engine/profile/Checkpoints.h"
#include "engine/profile/Task.h"
#include "engine/profile/TuningLookup.h"
#include "ui/bridge/BackgroundDelete.h"
#include "ui/text/Formatting.h"

namespace refrain::ui {
namespace {

/// The device is no part of a study.
RunChoices choicesOf(const StudySeries& series) {
    return {series.settings.get<std::int64_t>(setting::window), DeviceChoice::Auto, series.profile.spec,
            series.profile.precision, series.profile.readout};
}

JobIdentity keyOfProfile(const ProfileRequest& request) {
    return profileKeyOf(request.series, request.against, request.window, request.spec);
}

ProfileState stateOfResult(const ProfileResult& result) {
    return result.complete ? ProfileState::Complete : ProfileState::Partial;
}

} // namespace

ProfileRequest requestOf(const SeriesData& data, const SeriesData* against, const RunChoices& choices) {
    ProfileRequest request =
        requestFor(data.series.values(), against != nullptr ? std::optional(against->series.values()) : std::nullopt,
                   choices.window, choices.spec, {.device = choices.device});
    request.precision = choices.precision;
    return request;
}

ProfileRunner::ProfileRunner(StudyDocument& document, Workspace& workspace)
    : m_document(document), m_workspace(workspace) {
    speakFor({&m_deviceLane, &m_recallLane, &m_profileLane, &m_readoutLane});
    connect(&m_profileLane, &JobLane::ended, this, [this] {
        // The last snapshot of a run that failed would otherwise pass for a run in progress.
        if (m_workspace.profile() && m_workspace.profile()->state == ProfileState::Running) {
            m_workspace.setProfile(nullptr);
        }
        emit ended();
    });
    connect(&m_recallLane, &JobLane::ended, this, &ProfileRunner::ended);
    connect(&workspace, &Workspace::seriesChanged, this, [this] {
        m_profileLane.abandon();
        m_recallLane.abandon();
        m_followed.reset();
    });
    connect(&workspace, &Workspace::profileChanged, this, &ProfileRunner::applyReadout);
    connect(&document, &StudyDocument::changed, this, &ProfileRunner::followStudy);
    m_deviceLane.start([this](const JobContext& job) {
        job.deliver([this, devices = kernels::availableDevices()] {
            m_devices = devices;
            emit devicesFound();
        });
    });
}

void ProfileRunner::setChoices(const RunChoices& choices) {
    if (choices == m_choices) {
        return;
    }
    m_choices = choices;
    if (m_followed && m_followed->readout != choices.readout) {
        RunChoices shown = *m_followed;
        shown.readout = choices.readout;
        commit(shown);
    }
    applyReadout();
    emit choicesChanged();
}

void ProfileRunner::restore(const RunChoices& choices) {
    setChoices(choices);
    emit restored();
}

void ProfileRunner::followStudy() {
    if (!m_workspace.series()) {
        return;
    }
    RunChoices wanted = choicesOf(m_document.study().currentSeries());
    const std::optional<RunChoices> before = std::exchange(m_followed, wanted);
    if (before == wanted) {
        return;
    }
    wanted.device = m_choices.device;
    restore(wanted);
    if (!before || std::tie(before->window, before->spec, before->precision) !=
                       std::tie(wanted.window, wanted.spec, wanted.precision)) {
        const bool startsWithDraft = hasDraft(wanted.spec.kind) && wanted.precision != Precision::Single;
        recall((m_runsUnasked || m_workspace.profile()) &&
               m_workspace.series()->series.size() <= (startsWithDraft ? maxRowsDraftedUnasked : maxRowsRunUnasked));
    }
}

/// Shows the profile that the study asks for, if the study or the cache has it.
void ProfileRunner::recall(bool runsOtherwise) {
    m_profileLane.abandon();
    if (!m_workspace.hasGrown()) {
        m_workspace.setProfile(nullptr);
    }
    const Study& study = m_document.study();
    m_recallLane.start(
        [this, runsOtherwise, kept = study.currentProfile(m_document.current()), choices = m_choices,
         data = m_workspace.series(), against = m_workspace.reference(), cache = m_document.profiles(),
         againstDef = study.currentSeries().settings.find<SeriesDef>(setting::against)](const JobContext& job) {
            std::shared_ptr<const ProfileResult> result = againstDef && !against ? nullptr : kept;
            if (choices.precision == Precision::Double) {
                const JobIdentity key = keyOfProfile(requestOf(*data, against.get(), choices));
                result = result ? result : cache->find(key);
                if (result) {
                    cache->keep(key, result);
                }
            }
            const auto profile =
                result ? makeSharedOffThread<ProfileData>(result, stateOfResult(*result), 1.0, choices.readout, against)
                       : nullptr;
            job.deliver([this, profile, runsOtherwise, againstDef] {
                if (profile) {
                    accept(profile, againstDef);
                    return;
                }
                if (m_workspace.hasGrown()) {
                    m_workspace.setProfile(nullptr);
                }
                if (runsOtherwise) {
                    run();
                }
            });
        });
}

void ProfileRunner::commit(const RunChoices& choices) {
    const bool isOtherWindow = m_followed && m_followed->window != choices.window;
    m_followed = choices;
    m_followed->device = DeviceChoice::Auto;
    m_document.change(isOtherWindow ? tr("the change of window") : tr("the options"), [&](Study& study) {
        Settings& settings = study.currentSeries().settings;
        if (settings.get<std::int64_t>(setting::window) != choices.window) {
            settings.set(setting::anyLength, false);
        }
        settings.set(setting::window, choices.window);
        study.currentSeries().profile = {choices.spec, choices.precision, choices.readout};
    });
}

void ProfileRunner::accept(const std::shared_ptr<const ProfileData>& profile, const std::optional<SeriesDef>& against) {
    const KeptProfile* kept = m_document.study().profile(m_document.current());
    if (kept == nullptr || kept->result != profile->sharedResult()) {
        m_document.keep({m_document.current(), profile->against ? against : std::nullopt, profile->sharedResult()});
    }
    m_workspace.setProfile(profile);
}

const kernels::Device* ProfileRunner::chosenDevice() const {
    if (!m_devices) {
        return nullptr;
    }
    return m_choices.device == DeviceChoice::Cpu ? &m_devices->devices.back() : &m_devices->devices.front();
}

void ProfileRunner::run() {
    if (!m_workspace.series()) {
        return;
    }
    m_recallLane.abandon();
    emit started();
    m_profileLane.start([this, compute = m_compute, data = m_workspace.series(), against = m_workspace.reference(),
                         againstDef = m_document.study().currentSeries().settings.find<SeriesDef>(setting::against),
                         cache = m_document.profiles(), choices = m_choices](const JobContext& job) {
        ProfileRequest request = requestOf(*data, against.get(), choices);
        request.job.checkpoints = std::make_shared<Checkpoints>(CheckpointOptions{.keepsFinishedJobs = false});

        double fractionDone = 0;
        ProfilePlan chosenPlan;
        ProfileObserver observer;
        observer.onPlanned = [&](const ProfilePlan& plan) {
            chosenPlan = plan;
            job.deliver([this, plan, choices] {
                m_workspace.setProfile(nullptr);
                commit({choices.window, choices.device, choices.spec, choices.precision, m_choices.readout});
                emit planned(plan);
            });
        };
        observer.onProgress = [&, report = job.progressCallback()](const Progress& progress) {
            fractionDone = progress.fraction;
            report(progress);
        };
        observer.onSnapshot = [&](Profile best) {
            ProfileResult soFar;
            soFar.profile = std::move(best);
            soFar.window = choices.window;
            soFar.selfJoin = !against;
            soFar.spec = choices.spec;
            soFar.plan = chosenPlan;
            soFar.complete = false;
            const auto snapshot =
                makeSharedOffThread<ProfileData>(std::make_shared<const ProfileResult>(std::move(soFar)),
                                                 ProfileState::Running, fractionDone, choices.readout, against);
            job.deliver([this, snapshot] { m_workspace.setProfile(snapshot); });
        };

        observer.onNotice = [&](const std::string& notice) {
            job.deliver([this, text = fromUtf8(notice)] { emit noticed(text); });
        };
        observer.onCheckpoint = [&] { job.deliver([this] { emit checkpointed(); }); };
        const auto show = [&](ProfileResult result) {
            const auto shared = makeSharedOffThread<ProfileResult>(std::move(result));
            if (shared->plan.variant.exact) {
                cache->keep(keyOfProfile(request), shared);
            }
            job.deliver([this, againstDef, hint = tuning::claimHintAfter(*shared),
                         profile = makeSharedOffThread<ProfileData>(shared, stateOfResult(*shared), fractionDone,
                                                                    choices.readout, against)] {
                emit planned(profile->result.plan); // The CPU may have taken over.
                accept(profile, againstDef);
                if (hint) {
                    emit tuningSuggested();
                }
                for (const std::string& notice : profile->result.notices) {
                    emit noticed(fromUtf8(notice));
                }
            });
        };
        bool isShown = false;
        observer.onStopped = [&](const ProfileResult& partial) {
            show(partial);
            isShown = true;
        };

        ProfileResult result = compute(request, observer, job.stop());
        const bool complete = result.complete;
        if (!isShown) {
            show(std::move(result));
        }
        if (complete) {
            request.job.checkpoints->discard();
        }
    });
}

void ProfileRunner::runWith(std::int64_t window) {
    RunChoices choices = m_choices;
    choices.window = window;
    setChoices(choices);
    run();
}

void ProfileRunner::applyReadout() {
    const std::shared_ptr<const ProfileData> profile = m_workspace.profile();
    if (!profile || profile->state == ProfileState::Running ||
        profile->readout == readoutFor(profile->result.spec, m_choices.readout)) {
        m_readoutLane.abandon();
        return;
    }
    m_readoutLane.start([this, profile, readout = m_choices.readout](const JobContext& job) {
        job.deliver([this, shown = makeSharedOffThread<ProfileData>(profile->sharedResult(), profile->state,
                                                                    profile->fractionDone, readout, profile->against)] {
            m_workspace.setProfile(shown);
        });
    });
}

} // namespace refrain::ui
