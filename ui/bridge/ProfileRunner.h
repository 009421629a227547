// Puts the profile of the current series into the workspace: one that is at hand, or a new one as it fills in.
#pragma once

#include "ui/bridge/JobLane.h"
#include "ui/bridge/StudyDocument.h"
#include "ui/models/RunChoices.h"

#include <optional>

namespace refrain::ui {

/// Beyond this a run can take minutes, which the user should ask for.
inline constexpr std::int64_t maxRowsRunUnasked = 1'000'000;

/// The same for a profile whose draft comes within seconds.
inline constexpr std::int64_t maxRowsDraftedUnasked = 16'000'000;

/// It borrows their values. `against` may be null.
ProfileRequest requestOf(const SeriesData& data, const SeriesData* against, const RunChoices& choices);

/// computeProfile, or something that wraps it. Tests use a wrapper to hold a run at a known point.
using ProfileFunction =
    std::function<ProfileResult(const ProfileRequest&, const ProfileObserver&, const std::stop_token&)>;

class ProfileRunner : public Runner {
    Q_OBJECT

public:
    /// Starts looking for devices at once.
    ProfileRunner(StudyDocument& document, Workspace& workspace);

    void setProfileFunction(ProfileFunction function) { m_compute = std::move(function); }

    /// Whether a series that comes on show without a profile gets one, unless it is long.
    void setRunsUnasked(bool runs) { m_runsUnasked = runs; }

    /// What the controls say. The study takes them over once the engine has accepted a run.
    [[nodiscard]] const RunChoices& choices() const { return m_choices; }

    /// They hold from the next run, except for the readout, which also changes the present profile.
    void setChoices(const RunChoices& choices);

    /// The same, for the controls to follow.
    void restore(const RunChoices& choices);

    /// The last result stays in the workspace until the engine has accepted the new request.
    void run();

    void runWith(std::int64_t window);

    /// Keeps the best so far as a partial result.
    void stop() { m_profileLane.requestStop(); }

    [[nodiscard]] bool isBusy() const { return isSeeking() || m_readoutLane.isBusy(); }
    [[nodiscard]] bool isSeeking() const { return m_profileLane.isBusy() || m_recallLane.isBusy(); }
    [[nodiscard]] bool isComputing() const { return m_profileLane.isBusy(); }

    /// Absent until the search has finished.
    [[nodiscard]] const std::optional<kernels::DeviceList>& devices() const { return m_devices; }

    /// The one that the choices lead to. Null until the search has finished.
    [[nodiscard]] const kernels::Device* chosenDevice() const;

signals:
    void choicesChanged();
    void restored();
    /// Once at most, for a run that no tuning covers.
    void tuningSuggested();
    void devicesFound();
    void started();
    void planned(const refrain::ProfilePlan& plan);
    /// The run has gone on for long enough to keep a checkpoint.
    void checkpointed();
    /// A run, or the search for a profile that is at hand.
    void ended();

private:
    void followStudy();
    void recall(bool runsOtherwise);
    void commit(const RunChoices& choices);
    void accept(const std::shared_ptr<const ProfileData>& profile, const std::optional<SeriesDef>& against);
    void applyReadout();

    StudyDocument& m_document;
    Workspace& m_workspace;
    ProfileFunction m_compute = computeProfile;
    RunChoices m_choices;
    std::optional<RunChoices>
        m_followed; ///< The study's, as last seen. Absent for a series that has just come on show.
    bool m_runsUnasked = true;
    std::optional<kernels::DeviceList> m_devices;
    JobLane m_deviceLane;
    JobLane m_recallLane;
    JobLane m_profileLane;
    JobLane m_readoutLane;
};

} // namespace refrain::ui
