#include "ui/context/AppContext.h"
#include "ui/panels/Form.h"
#include "ui/shell/Commands.h"

#include <QSpinBox>

#include <cmath>

namespace refrain::ui {
namespace {

constexpr double zoomStep = 2;
constexpr double panShare = 0.2;

int lengthOfList(const Workspace& workspace, FindingKind which) {
    return workspace.list(which) ? static_cast<int>(workspace.list(which)->findings().size()) : 0;
}

void selectNext(Workspace& workspace, FindingKind which) {
    const std::optional<Selection> current = workspace.selection();
    Selection next{which, current && current->list == which ? current->rank : -1};
    do {
        next.rank = (next.rank + 1) % lengthOfList(workspace, which);
    } while (!workspace.isListed(next));
    workspace.select(next);
}

/// The first press marks from the middle of the view, and each moves the end by a fiftieth of it.
void moveEndOfMark(Workspace& workspace, int direction) {
    ViewRange& view = workspace.view();
    const std::int64_t step = std::max<std::int64_t>(std::llround(view.visible().width() / 50), 1);
    const std::int64_t middle = std::llround(view.visible().at(0.5));
    RowRange rows = workspace.marked().value_or(RowRange{direction > 0 ? middle : middle - step, middle});
    rows.end += workspace.marked() || direction > 0 ? direction * step : 0;
    if (rows.empty()) {
        rows = {rows.begin - step, rows.begin};
    }
    rows = rows.within({0, workspace.series()->series.size()});
    workspace.setMarked(rows.empty() ? std::nullopt : std::optional(rows), true);
    view.pan(std::max(static_cast<double>(rows.end) - view.visible().last, 0.0));
}

void askForRange(Workspace& workspace, QWidget& window) {
    const Span visible = workspace.view().visible();
    const RowRange start =
        workspace.chosenRows().value_or(RowRange{std::llround(visible.first), std::llround(visible.last) + 1});
    const auto rowBox = [&](const char* name, std::int64_t row) {
        auto* box = new QSpinBox;
        box->setObjectName(name);
        box->setRange(0, static_cast<int>(std::min<std::int64_t>(workspace.series()->series.size() - 1,
                                                                 std::numeric_limits<int>::max())));
        box->setValue(static_cast<int>(row));
        return box;
    };
    QSpinBox* first = rowBox("firstRow", start.begin);
    QSpinBox* last = rowBox("lastRow", start.end - 1);
    askWithForm(window, QObject::tr("Mark a range"), QObject::tr("Shift+Left and Shift+Right then move its end."),
                {{QObject::tr("&First position"), first}, {QObject::tr("&Last position"), last}},
                [&workspace, first, last] {
                    const int begin = std::min(first->value(), last->value());
                    const int end = std::max(first->value(), last->value());
                    workspace.setMarked(RowRange{begin, std::int64_t{end} + 1});
                    if (const Span shown = workspace.view().visible(); begin < shown.first || end > shown.last) {
                        workspace.view().jumpTo({begin - 0.5 * (end - begin), end + 0.5 * (end - begin)});
                    }
                });
}

void focusNextList(QWidget& window) {
    QWidget* start = window.focusWidget() != nullptr ? window.focusWidget() : &window;
    for (QWidget* next = start->nextInFocusChain(); next != start; next = next->nextInFocusChain()) {
        if (next->isVisible() && next->window() == &window &&
            (next->inherits("QTableView") || next->inherits("QListWidget"))) {
            next->setFocus(Qt::TabFocusReason);
            return;
        }
    }
}

void updateEnabled(const AppContext& context) {
    const Workspace& workspace = context.workspace;
    context.actions.enable({Command::ZoomIn, Command::ZoomOut, Command::ZoomAll, Command::PanLeft, Command::PanRight,
                            Command::MarkRows, Command::ExtendMarkLeft, Command::ExtendMarkRight, Command::ShowLanes,
                            Command::OverlayLanes},
                           workspace.series() != nullptr);
    context.actions[Command::Back]->setEnabled(workspace.view().canGoBack());
    context.actions[Command::NextMotif]->setEnabled(lengthOfList(workspace, FindingKind::Repeat) > 0);
    context.actions[Command::NextAnomaly]->setEnabled(lengthOfList(workspace, FindingKind::Anomaly) > 0);
    context.actions.enable({Command::PreviousOccurrence, Command::NextOccurrence}, workspace.highlight().has_value());
}

} // namespace

void connectViewCommands(AppContext& context, QWidget& window) {
    Workspace& workspace = context.workspace;
    ViewRange& view = workspace.view();
    const ActionRegistry& actions = context.actions;
    actions.handle(Command::ZoomIn, &window, [&view] { view.zoom(zoomStep, view.visible().at(0.5)); });
    actions.handle(Command::ZoomOut, &window, [&view] { view.zoom(1 / zoomStep, view.visible().at(0.5)); });
    actions.handle(Command::ZoomAll, &window, [&view] { view.jumpTo(view.whole()); });
    actions.handle(Command::PanLeft, &window, [&view] { view.pan(-panShare * view.visible().width()); });
    actions.handle(Command::PanRight, &window, [&view] { view.pan(panShare * view.visible().width()); });
    actions.handle(Command::Back, &window, [&view] { view.goBack(); });
    actions.handle(Command::MarkRows, &window, [&workspace, &window] { askForRange(workspace, window); });
    actions.handle(Command::ExtendMarkLeft, &window, [&workspace] { moveEndOfMark(workspace, -1); });
    actions.handle(Command::ExtendMarkRight, &window, [&workspace] { moveEndOfMark(workspace, +1); });
    actions.handle(Command::NextList, &window, [&window] { focusNextList(window); });
    actions.handle(Command::NextMotif, &window, [&workspace] { selectNext(workspace, FindingKind::Repeat); });
    actions.handle(Command::NextAnomaly, &window, [&workspace] { selectNext(workspace, FindingKind::Anomaly); });
    actions.handle(Command::PreviousOccurrence, &window, [&workspace] { workspace.stepOccurrence(-1); });
    actions.handle(Command::NextOccurrence, &window, [&workspace] { workspace.stepOccurrence(+1); });

    actions[Command::DarkTheme]->setChecked(context.theme.isDark());
    QObject::connect(actions[Command::DarkTheme], &QAction::toggled, &context.theme, &Theme::setDark);

    const auto update = [&context] { updateEnabled(context); };
    for (const auto signal : {&Workspace::seriesChanged, &Workspace::selectionChanged}) {
        QObject::connect(&workspace, signal, &window, update);
    }
    QObject::connect(&workspace, &Workspace::listChanged, &window, update);
    QObject::connect(&view, &ViewRange::changed, &window, update);
    update();
}

} // namespace refrain::ui
