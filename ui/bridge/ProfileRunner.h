// Computes the profile of the workspace's series, then its findings, and puts each into the workspace as it comes.
#pragma once

#include "engine/algorithms/Findings.h"
#include "ui/bridge/JobLane.h"
#include "ui/models/RunChoices.h"

#include <optional>

namespace refrain::ui {

class Workspace;

/// computeProfile, or something that wraps it. Tests use a wrapper to hold a run at a known point.
using ProfileFunction =
    std::function<ProfileResult(const ProfileRequest&, const ProfileObserver&, const std::stop_token&)>;

class ProfileRunner : public QObject {
    Q_OBJECT

public:
    static constexpr int defaultTop = 5;

    /// Starts looking for devices at once. A series in `reference` makes each run an AB join.
    ProfileRunner(Workspace& workspace, const Workspace& reference);

    void setProfileFunction(ProfileFunction function) { m_compute = std::move(function); }

    [[nodiscard]] const RunChoices& choices() const { return m_choices; }

    /// They hold from the next run, except for the readout, which also changes the present profile.
    void setChoices(const RunChoices& choices);

    /// The last result stays in the workspace until the engine has accepted the new request.
    void run();

    void runWith(std::int64_t window);

    /// The choices of a project, for the controls to follow.
    void restore(const RunChoices& choices, int top);

    /// Keeps the best so far as a partial result.
    void stop();

    /// How many motifs and anomalies to list. Picks them again from the present profile.
    void setTop(int top);
    [[nodiscard]] int top() const { return m_top; }

    [[nodiscard]] bool isBusy() const {
        return m_profileLane.isBusy() || m_readoutLane.isBusy() || m_findingsLane.isBusy();
    }
    [[nodiscard]] bool isComputing() const { return m_profileLane.isBusy(); }

    /// Absent until the search has finished.
    [[nodiscard]] const std::optional<kernels::DeviceList>& devices() const { return m_devices; }

    /// The one that the choices lead to. Null until the search has finished.
    [[nodiscard]] const kernels::Device* chosenDevice() const;

signals:
    void choicesChanged();
    void restored();
    void topChanged();
    /// Once at most, for a run that no tuning covers.
    void tuningSuggested();
    void devicesFound();
    void started();
    void planned(const refrain::ProfilePlan& plan);
    void progressed(const refrain::Progress& progress);
    /// The run has gone on for long enough to keep a checkpoint.
    void checkpointed();
    void busyChanged();
    void noticed(const QString& notice);
    void failed(const QString& message);

private:
    void findDevices();
    void applyReadout();
    void pick();
    void reportFailure(const JobOutcome& outcome);

    Workspace& m_workspace;
    const Workspace& m_reference;
    ProfileFunction m_compute = computeProfile;
    RunChoices m_choices;
    int m_top = defaultTop;
    FindingOptions m_picking; ///< What the findings were last picked with.
    std::optional<kernels::DeviceList> m_devices;
    JobLane m_deviceLane;
    JobLane m_profileLane;
    JobLane m_readoutLane;
    JobLane m_findingsLane;
};

} // namespace refrain::ui
