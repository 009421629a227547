#include "engine/analyses/Analyses.h"
#include "engine/batch/FileSummary.h"
#include "engine/core/Errors.h"
#include "engine/export/ProfileExport.h"
#include "engine/export/ResultExport.h"
#include "engine/export/ScoresExport.h"
#include "engine/export/StudyReport.h"
#include "engine/io/DataEndings.h"
#include "engine/io/write/FileEndings.h"
#include "engine/study/Events.h"
#include "ui/bridge/ReportPdf.h"
#include "ui/charts/Plot.h"
#include "ui/context/AppContext.h"
#include "ui/panels/Form.h"
#include "ui/panels/ReportDialog.h"
#include "ui/shell/Commands.h"
#include "ui/text/Formatting.h"
#include "ui/text/ProfileText.h"

#include <QBuffer>
#include <QMenu>
#include <QRegularExpression>

#include <optional>
#include <ostream>
#include <stdexcept>
#include <string>
#include <vector>

namespace refrain::ui {
namespace {

constexpr auto folderSetting = "files/exportFolder";

/// The plot is painted now, on the GUI thread. Compressing and writing are left to the writer.
Exporter::Writer pictureWriter(Plot& plot, const QString& ending) {
    if (ending == u"svg") {
        return [svg = plot.toSvg()](std::ostream& out, const std::stop_token&) { out.write(svg.data(), svg.size()); };
    }
    return [image = plot.toImage(picturePixelRatio)](std::ostream& out, const std::stop_token&) {
        QBuffer png;
        if (!image.save(&png, "PNG")) {
            throw std::runtime_error("The picture could not be made into a PNG file. Export it as SVG instead.");
        }
        out.write(png.data().data(), png.data().size());
    };
}

ExportFormat formatOfEnding(const QString& ending) {
    return ending == u"json" ? ExportFormat::Json : ending == u"xlsx" ? ExportFormat::Xlsx : ExportFormat::Csv;
}

QString suggestedName(const Workspace& workspace, const QString& subject, bool partial) {
    static const QRegularExpression awkward(R"([^\w.]+)", QRegularExpression::UseUnicodePropertiesOption);
    if (subject == u"folder") {
        return QStringLiteral("ranking");
    }
    QString source = nameText(workspace.series()->table->sourceName);
    while (hasDataEnding(source.toLower().toStdString())) {
        source.truncate(source.lastIndexOf(u'.'));
    }
    source.truncate(80);
    const QString precision =
        workspace.profile() && subject != u"series" ? precisionLabel(*workspace.profile()).toLower() : QString();
    return QString(source + u' ' + subject + u' ' + precision + (partial ? " partial" : ""))
        .trimmed()
        .replace(awkward, "-");
}

void writeExport(AppContext& context, const QString& path, bool partial, Exporter::Writer writer) {
    QSettings().setValue(folderSetting, QFileInfo(path).absolutePath());
    if (partial) {
        context.log.add(
            Severity::Notice, Topic::Export,
            QObject::tr("%1 is from a partial profile, so its values are only the best found so far. Run to "
                        "the end and export again for the exact result.")
                .arg(QFileInfo(path).fileName()));
    }
    context.exporter.write(path, std::move(writer));
}

/// Is given the ending of the chosen name: one of those that were offered.
using MakeWriter = std::function<Exporter::Writer(const QString& ending)>;

void askWhere(AppContext& context, QWidget& window, const QString& subject, const QStringList& endings,
              MakeWriter makeWriter) {
    const ProfileData* profile = context.workspace.profile().get();
    const bool partial =
        profile != nullptr && !profile->result.complete && subject != u"series" && subject != u"folder";
    QStringList filters;
    for (const QString& ending : endings) {
        filters << QStringLiteral("%1 (*.%2)").arg(ending.toUpper(), ending);
    }

    QFileDialog* dialog = askToSave(window, QObject::tr("Export the %1").arg(subject),
                                    QSettings().value(folderSetting).toString(), filters.join(";;"), endings.first(),
                                    suggestedName(context.workspace, subject, partial) + u'.' + endings.first());
    QObject::connect(dialog, &QFileDialog::filterSelected, dialog, [dialog, filters, endings](const QString& filter) {
        dialog->setDefaultSuffix(endings.value(filters.indexOf(filter)));
    });
    QObject::connect(dialog, &QFileDialog::fileSelected, &window,
                     [&context, dialog, endings, partial, makeWriter = std::move(makeWriter)](const QString& path) {
                         std::vector offered{dialog->defaultSuffix().toStdString()};
                         for (const QString& ending : endings) {
                             if (ending != dialog->defaultSuffix()) {
                                 offered.push_back(ending.toStdString());
                             }
                         }
                         context.log.dismissAll(Topic::Export);
                         try {
                             writeExport(
                                 context, path, partial,
                                 makeWriter(fromUtf8(formatFor(QFileInfo(path).filesystemFilePath(), offered))));
                         } catch (const InputError& error) {
                             context.log.add(Severity::Error, Topic::Export, fromUtf8(error.what()));
                         }
                     });
}

// Each takes what it writes now: the workspace may have moved on by the time the dialog is answered.

void exportResult(AppContext& context, QWidget& window, const std::shared_ptr<const ResultData>& shown) {
    const Workspace& workspace = context.workspace;
    askWhere(context, window, fromUtf8(shown->analysis.id), {"csv", "json", "xlsx"},
             [shown, events = workspace.annotations().events,
              label = workspace.eventChoice().label](const QString& ending) -> Exporter::Writer {
                 return [=, format = formatOfEnding(ending)](std::ostream& out, const std::stop_token& stop) {
                     Result result =
                         shown->analysis.readsNotes() ? *shown->result : withEventLabels(*shown->result, events);
                     if (label && shown->analysis.id == listOf(Subject::Events).id) {
                         std::erase_if(result.findings,
                                       [&](const Finding& event) { return event.events.front()->label != label; });
                     }
                     writeResult(out, format, shown->series->series, result,
                                 {shown->other ? std::optional(shown->other->series) : std::nullopt, true, stop});
                 };
             });
}

void exportScores(AppContext& context, QWidget& window) {
    askWhere(context, window, "scores", {"csv"},
             [list = context.workspace.list(FindingKind::Anomaly)](const QString&) -> Exporter::Writer {
                 return [list](std::ostream& out, const std::stop_token& stop) {
                     writeScores(out, list->series->series, *list->result, stop);
                 };
             });
}

void composeReport(AppContext& context, QWidget& window) {
    auto* dialog = openOnce(new ReportDialog(context.document.study(), &window));
    QObject::connect(dialog, &QDialog::accepted, &window, [&context, &window, dialog] {
        context.document.change(QObject::tr("the report"), [&](Study& study) { study.report = dialog->plan(); });
        const Task task{.device = context.runner.choices().device, .profiles = context.document.profiles()};
        // Whoever stopped the ranking gets the discords that are on show, and need not wait.
        const Analysis& anomalies = mainList(FindingKind::Anomaly);
        const bool wasStopped = context.analyses.stateOf(anomalies) == AnalysisRunner::State::Stopped &&
                                !context.document.study().result(context.document.current(), anomalies.id);
        const auto leftOut = wasStopped ? std::optional(context.document.current()) : std::nullopt;
        askWhere(context, window, "report", {dialog->ending(), dialog->ending() == u"pdf" ? "html" : "pdf"},
                 [study = context.document.study(), task, leftOut](const QString& ending) -> Exporter::Writer {
                     return [study, task, leftOut, ending](std::ostream& out, const std::stop_token& stop) {
                         Study settled = study;
                         Task stoppable = task;
                         stoppable.stop = stop;
                         updateAnomalyLists(settled, stoppable, leftOut);
                         ending == u"pdf" ? writeReportPdf(out, settled, stop) : writeStudyReport(out, settled, stop);
                     };
                 });
    });
}

void exportProfile(AppContext& context, QWidget& window) {
    const Workspace& workspace = context.workspace;
    askWhere(context, window, "profile", {"csv", "json"},
             [data = workspace.series(), profile = workspace.profile()](const QString& ending) -> Exporter::Writer {
                 return [=, format = formatOfEnding(ending)](std::ostream& out, const std::stop_token& stop) {
                     writeProfile(out, format, data->series, (profile->against ? profile->against : data)->series,
                                  profile->result, stop, profile->readout);
                 };
             });
}

void updateExportCommands(const AppContext& context) {
    const Workspace& workspace = context.workspace;
    const ActionRegistry& actions = context.actions;
    const ProfileData* profile = workspace.profile().get();
    const ResultData* motifs = workspace.list(FindingKind::Repeat).get();
    const ResultData* anomalies = workspace.list(FindingKind::Anomaly).get();
    actions[Command::ExportMotifs]->setEnabled(motifs != nullptr && !motifs->partial &&
                                               hasMotifs(motifs->result->spec));
    // A first list would be another list than that of the command line.
    actions[Command::ExportAnomalies]->setEnabled(anomalies != nullptr && !anomalies->partial &&
                                                  hasDiscords(anomalies->result->spec));
    const bool hasScores = anomalies != nullptr && !anomalies->partial && anomalies->scores;
    actions[Command::ExportScores]->setEnabled(hasScores);
    actions[Command::ExportScorePlot]->setEnabled(hasScores && workspace.tab() == nullptr);
    actions[Command::ExportProfile]->setEnabled(profile != nullptr && profile->state != ProfileState::Running);
    const ResultData* shown = workspace.result().get();
    const bool showsCurve = shown != nullptr && shown->hasCurves();
    const ResultData* front = workspace.inFront();
    const bool showsChannels = workspace.lanes() != nullptr || (front != nullptr && !front->channels.columns.empty());
    actions[Command::ExportResult]->setEnabled(shown != nullptr && context.analyses.stateOf(shown->analysis) ==
                                                                       AnalysisRunner::State::Done);
    actions[Command::ExportResultPlot]->setEnabled(showsCurve);
    actions[Command::ExportChannelsPlot]->setEnabled(showsChannels);
    actions[Command::ExportSeriesPlot]->setEnabled(workspace.series() != nullptr && !showsChannels);
    actions[Command::ExportProfilePlot]->setEnabled(profile != nullptr && !profile->isSummary() && !showsCurve);
    actions[Command::ExportSummaryPlot]->setEnabled(profile != nullptr && profile->isSummary());
    actions[Command::ExportShapePlot]->setEnabled(workspace.highlight().has_value());
}

} // namespace

void exportFolder(AppContext& context, QWidget& window) {
    askWhere(context, window, "folder", {"csv", "json", "xlsx"},
             [files = context.folder.ranked()](const QString& ending) -> Exporter::Writer {
                 return [files, format = formatOfEnding(ending)](std::ostream& out, const std::stop_token&) {
                     writeBatch(out, format, files);
                 };
             });
}

QMenu* connectExportCommands(AppContext& context, QWidget& window, std::initializer_list<ExportedPlot> plots) {
    const Workspace& workspace = context.workspace;
    const ActionRegistry& actions = context.actions;
    auto* menu = new QMenu(QObject::tr("&Export"), &window);
    const auto offer = [&](Command command, const std::function<void()>& slot) {
        menu->addAction(actions[command]);
        actions.handle(command, &window, slot);
    };
    offer(Command::ExportMotifs, [&] { exportResult(context, window, workspace.list(FindingKind::Repeat)); });
    offer(Command::ExportAnomalies, [&] { exportResult(context, window, workspace.list(FindingKind::Anomaly)); });
    offer(Command::ExportScores, [&] { exportScores(context, window); });
    offer(Command::ExportProfile, [&] { exportProfile(context, window); });
    offer(Command::ExportResult, [&] { exportResult(context, window, workspace.result()); });
    offer(Command::ExportReport, [&] { composeReport(context, window); });
    menu->addSeparator();
    for (const ExportedPlot& each : plots) {
        each.plot.addAction(actions[each.command]);
        offer(each.command, [&context, &window, each] {
            askWhere(context, window, each.subject, {"png", "svg"},
                     [each](const QString& ending) { return pictureWriter(each.plot, ending); });
        });
    }

    const auto update = [&context] { updateExportCommands(context); };
    for (const auto signal : {&Workspace::seriesChanged, &Workspace::profileChanged, &Workspace::selectionChanged,
                              &Workspace::resultChanged, &Workspace::lanesChanged, &Workspace::tabChanged}) {
        QObject::connect(&workspace, signal, &window, update);
    }
    QObject::connect(&workspace, &Workspace::listChanged, &window, update);
    QObject::connect(&context.analyses, &AnalysisRunner::stateChanged, &window, update);
    update();
    return menu;
}

} // namespace refrain::ui
