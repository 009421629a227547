#include "ui/bridge/ProfileRunner.h"

#include "engine/profile/Checkpoints.h"
#include "engine/profile/TuningLookup.h"
#include "ui/bridge/BackgroundDelete.h"
#include "ui/models/Formatting.h"
#include "ui/models/Workspace.h"

namespace refrain::ui {

ProfileRunner::ProfileRunner(Workspace& workspace, const Workspace& reference)
    : m_workspace(workspace), m_reference(reference) {
    for (const JobLane* lane : {&m_deviceLane, &m_profileLane, &m_readoutLane, &m_findingsLane}) {
        connect(lane, &JobLane::busyChanged, this, &ProfileRunner::busyChanged);
        connect(lane, &JobLane::ended, this, &ProfileRunner::reportFailure);
    }
    connect(&m_profileLane, &JobLane::progressed, this, &ProfileRunner::progressed);
    connect(&m_profileLane, &JobLane::ended, this, [this] {
        // The last snapshot of a run that failed would otherwise pass for a run in progress.
        if (m_workspace.profile() && m_workspace.profile()->state == ProfileState::Running) {
            m_workspace.setProfile(nullptr);
        }
    });
    connect(&workspace, &Workspace::seriesChanged, &m_profileLane, &JobLane::abandon);
    connect(&workspace, &Workspace::profileChanged, this, &ProfileRunner::pick);
    connect(&workspace, &Workspace::profileChanged, this, &ProfileRunner::applyReadout);
    connect(&workspace, &Workspace::annotationsChanged, this, [this] {
        if (m_workspace.annotations().picking != m_picking) {
            pick();
        }
    });
    findDevices();
}

void ProfileRunner::setChoices(const RunChoices& choices) {
    if (choices != m_choices) {
        m_choices = choices;
        applyReadout();
        emit choicesChanged();
    }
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
    emit started();
    m_profileLane.start([this, compute = m_compute, data = m_workspace.series(), against = m_reference.series(),
                         choices = m_choices](const JobContext& job) {
        ProfileRequest request;
        request.series = data->series.values();
        request.window = choices.window;
        request.device = choices.device;
        request.spec = choices.spec;
        request.precision = choices.precision;
        request.job.checkpoints = std::make_shared<Checkpoints>(CheckpointOptions{.keepsFinishedJobs = false});
        if (against) {
            request.against = against->series.values();
        }

        double fractionDone = 0;
        ProfilePlan chosenPlan;
        ProfileObserver observer;
        observer.onPlanned = [&](const ProfilePlan& plan) {
            chosenPlan = plan;
            job.deliver([this, plan, hint = tuning::claimHint(plan)] {
                m_workspace.setProfile(nullptr);
                emit planned(plan);
                if (hint) {
                    emit tuningSuggested();
                }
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
            const auto snapshot = makeSharedOffThread<ProfileData>(std::move(soFar), ProfileState::Running,
                                                                   fractionDone, choices.readout, against);
            job.deliver([this, snapshot] { m_workspace.setProfile(snapshot); });
        };

        observer.onNotice = [&](const std::string& notice) {
            job.deliver([this, text = fromUtf8(notice)] { emit noticed(text); });
        };
        observer.onCheckpoint = [&] { job.deliver([this] { emit checkpointed(); }); };
        const auto show = [&](ProfileResult result) {
            const ProfileState state = result.complete ? ProfileState::Complete : ProfileState::Partial;
            job.deliver([this, profile = makeSharedOffThread<ProfileData>(std::move(result), state, fractionDone,
                                                                          choices.readout, against)] {
                emit planned(profile->result.plan); // The CPU may have taken over.
                m_workspace.setProfile(profile);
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

void ProfileRunner::stop() {
    // After a stopped run the findings are still wanted, so only a second Stop ends the picking.
    (m_profileLane.isBusy() ? m_profileLane : m_findingsLane).requestStop();
}

void ProfileRunner::setTop(int top) {
    if (std::exchange(m_top, top) != top) {
        pick();
        emit topChanged();
    }
}

void ProfileRunner::runWith(std::int64_t window) {
    RunChoices choices = m_choices;
    choices.window = window;
    setChoices(choices);
    run();
}

void ProfileRunner::restore(const RunChoices& choices, int top) {
    setChoices(choices);
    setTop(top);
    emit restored();
}

void ProfileRunner::findDevices() {
    m_deviceLane.start([this](const JobContext& job) {
        job.deliver([this, devices = kernels::availableDevices()] {
            m_devices = devices;
            emit devicesFound();
        });
    });
}

void ProfileRunner::applyReadout() {
    const std::shared_ptr<const ProfileData> profile = m_workspace.profile();
    if (!profile || profile->state == ProfileState::Running ||
        profile->readout == readoutFor(profile->result.spec, m_choices.readout)) {
        m_readoutLane.abandon();
        return;
    }
    m_readoutLane.start([this, profile, readout = m_choices.readout](const JobContext& job) {
        job.deliver(
            [this, shown = makeSharedOffThread<ProfileData>(*profile, readout)] { m_workspace.setProfile(shown); });
    });
}

void ProfileRunner::pick() {
    const std::shared_ptr<const ProfileData> profile = m_workspace.profile();
    if (!profile || profile->state == ProfileState::Running) {
        m_findingsLane.abandon();
        return;
    }
    m_picking = m_workspace.annotations().picking;
    FindingOptions options = m_picking;
    options.top = m_top;
    m_findingsLane.start([this, data = m_workspace.series(), profile, options](const JobContext& job) {
        const auto findings =
            std::make_shared<const Findings>(pickFindings(data->series.values(), profile->result, options, job.stop()));
        job.deliver([this, findings] { m_workspace.setFindings(findings); });
    });
}

void ProfileRunner::reportFailure(const JobOutcome& outcome) {
    if (outcome.state == JobState::Failed) {
        emit failed(fromUtf8(outcome.error));
    }
}

} // namespace refrain::ui
