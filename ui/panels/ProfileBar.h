// The second row of choices, hidden until it is wanted: the kind of profile, its distance, readout and precision, and
// the series to compare with.
#pragma once

#include <QToolBar>

#include <map>

class QCheckBox;
class QComboBox;
class QDoubleSpinBox;
class QSpinBox;

namespace refrain::ui {

struct AppContext;

class ProfileBar : public QToolBar {
    Q_OBJECT

public:
    explicit ProfileBar(AppContext& context);

private:
    void makeFields();
    void connectFields();
    void storeChoices();
    void followChoices();
    void runIfQuick() const;

    AppContext& m_context;
    QComboBox* m_kind;
    QSpinBox* m_neighbours;
    QCheckBox* m_useThreshold;
    QDoubleSpinBox* m_threshold;
    QSpinBox* m_grid;
    QComboBox* m_metric;
    QComboBox* m_readout;
    QComboBox* m_precision;
    std::map<const QWidget*, QAction*> m_places; ///< A toolbar hides a widget through its action.
    bool m_isFollowing = false;
    bool m_isQuick = false; ///< Whether the last run was, so that a change may run at once.
};

} // namespace refrain::ui
