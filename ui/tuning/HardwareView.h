// What the device can do at best, and how near the chosen kernels run to that.
#pragma once

#include "kernels/api/Hardware.h"

#include <QWidget>

#include <map>

class QLabel;
class QPushButton;

namespace refrain::ui {

struct AppContext;
class BarPlot;

class HardwareView : public QWidget {
    Q_OBJECT

public:
    explicit HardwareView(AppContext& context);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void showAll();
    void showRates(std::span<const kernels::HardwareRate> rates, const std::string& device);
    void showNearness(std::span<const kernels::HardwareRate> rates, const std::string& device);

    AppContext& m_context;
    BarPlot* m_rates;
    BarPlot* m_nearness;
    QPushButton* m_measure;
    std::map<std::string_view, QLabel*> m_figures; ///< By the id of their rate.
};

} // namespace refrain::ui
