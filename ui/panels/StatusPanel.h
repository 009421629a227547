// The status bar: what is going on and how long it will take, what is open, and the device and variant in use.
#pragma once

#include "engine/profile/ComputeProfile.h"

#include <QElapsedTimer>
#include <QStatusBar>
#include <QTimer>

#include <optional>

class QLabel;
class QProgressBar;

namespace refrain::ui {

struct AppContext;

class StatusPanel : public QStatusBar {
    Q_OBJECT

public:
    explicit StatusPanel(AppContext& context);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    /// What is being done and how far it is, of the work that reports progress.
    [[nodiscard]] std::optional<std::pair<QString, Progress>> workUnderWay() const;
    [[nodiscard]] QString activityText() const;
    [[nodiscard]] QString resultText() const;
    [[nodiscard]] QString rankingText() const;
    QWidget* makeHint();
    void advanceRun();
    void showExtras();
    void showActivity();
    void showSource();
    void showDevice();

    AppContext& m_context;
    QLabel* m_activity;
    QProgressBar* m_bar;
    QLabel* m_source;
    QLabel* m_device;
    QWidget* m_hint = nullptr;
    bool m_isHinting = false;
    QString m_loadingName;
    QString m_lastExport; ///< Shown until something else happens.
    Progress m_loading;
    std::optional<double> m_secondsToCompute;
    Progress m_run; ///< Of the profile and the main lists together.
    QElapsedTimer m_sinceAdvance;
    QTimer m_ticks;
    std::optional<ProfilePlan> m_plan;
};

} // namespace refrain::ui
