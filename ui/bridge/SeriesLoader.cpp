#include "ui/bridge/SeriesLoader.h"

#include "engine/analyses/Analyses.h"
#include "engine/io/Preview.h"
#include "engine/io/ReadTable.h"
#include "engine/project/ProjectFile.h"
#include "engine/series/samples/Samples.h"
#include "engine/study/EventFile.h"
#include "engine/study/Events.h"
#include "ui/bridge/BackgroundDelete.h"
#include "ui/bridge/FolderRunner.h"
#include "ui/bridge/ProfileRunner.h"
#include "ui/text/Formatting.h"

#include <QFileInfo>

namespace refrain::ui {
namespace {

/// The default column of the source, which joins the study.
SeriesDef addFirstColumn(Study& study, const Source& source) {
    const SourceId id = study.addSource(source);
    const std::shared_ptr<const Table>& table = study.source(id).table;
    return defOf(id, Series(table, table->findColumn()));
}

/// The same, but the current series' namesake if the source has one.
SeriesDef addCounterpart(Study& study, const Source& source) {
    const SeriesDef first = addFirstColumn(study, source);
    return defOf(first.source, counterpartOf(study.seriesOf(study.currentSeries().def), study.seriesOf(first)));
}

/// A series that is new to the study starts as `fresh`.
void selectSeries(Study& study, const SeriesDef& def, StudySeries fresh, std::optional<std::int64_t> window) {
    fresh.def = def;
    const bool isNew = std::ranges::count(study.series, def, &StudySeries::def) == 0;
    StudySeries& selected = study.select(def);
    if (isNew) {
        selected = fresh;
    }
    if (window) {
        selected.settings.set(setting::window, *window);
        selected.settings.set(setting::anyLength, fresh.settings.has(setting::anyLength));
    }
}

void replaceAndShow(Study& study, SourceId id, const Source& source) {
    study.replaceSource(id, source);
    const auto own = std::ranges::find(study.series, id, [](const StudySeries& each) { return each.def.source; });
    if (own != study.series.end() && study.currentSeries().def.source != id) {
        study.select(SeriesDef(own->def));
    }
}

void setOwnSeries(Study& study, const Analysis& analysis, const SeriesDef& def) {
    const Parameter& parameter = *analysis.parameter(ParameterType::Series, ParameterScope::Own);
    Settings& settings = study.open(analysis.id).settings;
    settings.set(parameter.name, def);
    for (const std::string_view other : parameter.excludes) {
        settings.set(other, std::nullopt);
    }
}

/// Another sheet or other rows of the file are other data, and take nobody's place.
bool isOtherPart(const Source& source, const Source& replaced) {
    return source.path == replaced.path && !source.selectsLike(replaced);
}

/// A source that is read again keeps its joined files and its steps.
Source completedSource(const ImportDraft& draft, Table read, const std::vector<Source>& sources,
                       const std::stop_token& stop) {
    const auto replaced = std::ranges::find(sources, draft.choices.replaced, &Source::id);
    const Source before = replaced != sources.end() ? *replaced : Source();
    Source source = sourceOf(draft.source, draft.options, nullptr);
    source.path = source.path.empty() ? before.path : source.path;
    source.joined = before.joined;
    for (const QString& file : draft.choices.joined) {
        source.joined.push_back(QFileInfo(file).filesystemAbsoluteFilePath());
    }
    source.table = makeSharedOffThread<Table>(withJoinedFiles(std::move(read), source.joined, draft.options, stop));
    return isOtherPart(source, before) ? source : withSteps(std::move(source), before.steps, stop);
}

void applyFolderChoices(Study& study, const StartingChoices& choices) {
    const std::optional<SeriesDef> normal =
        choices.normal ? std::optional(addCounterpart(study, *choices.normal)) : std::nullopt;
    StudySeries& series = study.currentSeries();
    series.settings.set(setting::normalFile, normal);
    series.settings.set(setting::allColumns,
                        choices.allColumns && study.seriesOf(series.def).table().numericColumns().size() > 1);
}

/// The current file first. Only like can be compared with like.
std::vector<Source> preparedSources(Study study, const std::vector<std::string>& steps, const std::stop_token& stop) {
    std::vector<Source> sources;
    const auto prepare = [&](const SeriesDef& def) {
        if (study.source(def.source).table && std::ranges::count(sources, def.source, &Source::id) == 0) {
            sources.push_back(withSteps(study.source(def.source), steps, stop));
        }
    };
    prepare(study.currentSeries().def);
    forEachSeriesDef(study.currentSeries().settings, prepare);
    return sources;
}

void takePrepared(Study& study, const std::vector<Source>& sources) {
    const std::shared_ptr<const Table> before = study.source(sources.front().id).table;
    const std::shared_ptr<const Table>& after = sources.front().table;
    for (const Source& source : sources) {
        study.replaceSource(source.id, source);
    }
    // A window that was only suggested, or that counts other rows, is suggested afresh.
    for (StudySeries& each : study.series) {
        if (each.def.source == sources.front().id &&
            (each.settings.has(setting::anyLength) || after->rows != before->rows)) {
            each.settings.set(setting::window, std::nullopt);
        }
    }
    if (after->columns.size() > before->columns.size()) { // A formula is written to be looked at.
        selectSeries(study, defOf(sources.front().id, Series(after, after->columns.size() - 1)), study.currentSeries(),
                     std::nullopt);
    }
}

} // namespace

SeriesLoader::SeriesLoader(StudyDocument& document, const ProfileRunner& profiles)
    : m_document(document), m_profiles(profiles) {
    connect(&m_lane, &JobLane::busyChanged, this, &SeriesLoader::busyChanged);
    connect(&m_lane, &JobLane::progressed, this, &SeriesLoader::progressed);
    connect(&m_lane, &JobLane::failed, this, [this](const QString& reason) {
        emit failed(reason.contains(m_name) ? reason : tr("Cannot open %1. %2").arg(m_name, reason));
    });
}

void SeriesLoader::openFile(const QString& path, const StartingChoices& choices) {
    if (path.endsWith(fromUtf8(projectExtension), Qt::CaseInsensitive) && choices.purpose == Purpose::Open) {
        stop();
        emit projectRequested(path);
        return;
    }
    const QFileInfo file(path);
    const ImportOptions options =
        choices.purpose == Purpose::Replace ? m_document.study().source(choices.replaced).options : ImportOptions();
    const auto makeDraft = [where = file.filesystemFilePath(), options, choices](const std::stop_token& stop) {
        return ImportDraft{.source = DataSource::fromPath(where, stop), .options = options, .choices = choices};
    };
    begin(file.fileName(), [this, path, opens = choices.purpose == Purpose::Open,
                            read = reading(makeDraft, false)](const JobContext& job) {
        if (opens && QFileInfo(path).isDir()) {
            dataFilesIn(path); // An empty folder must not end the study.
            job.deliver([this, path] { emit folderRequested(QFileInfo(path).absoluteFilePath()); });
        } else {
            read(job);
        }
    });
}

void SeriesLoader::openText(const QString& text) {
    const auto makeDraft = [text](const std::stop_token&) {
        return ImportDraft{.source = DataSource::fromMemory(text.toStdString())};
    };
    begin(tr("the pasted data"), reading(makeDraft, false));
}

void SeriesLoader::openSample(const QString& id, StartingChoices choices) {
    const std::string sampleId = id == u"default" ? std::string(sampleCatalogue().front().id) : id.toStdString();
    for (const SampleInfo& sample : sampleCatalogue()) {
        if (sample.id == sampleId && !choices.window) {
            choices.window = sample.window;
        }
    }
    begin(tr("the sample"), [this, sampleId, choices](const JobContext& job) {
        job.deliver(
            [this, choices,
             source = Source{.sample = sampleId, .table = makeSharedOffThread<Table>(generateSample(sampleId))}] {
                bringIn(source, choices);
            });
    });
}

void SeriesLoader::openReviewed(const ImportDraft& draft) {
    const auto makeDraft = [draft](const std::stop_token&) {
        return ImportDraft{.source = draft.source, .options = draft.options, .choices = draft.choices};
    };
    begin(nameText(draft.source.name()), reading(makeDraft, true));
}

void SeriesLoader::reload(const ImportOptions& options, const QStringList& joined) {
    const Source& source = m_document.study().source(m_document.current().source);
    const auto makeDraft = [source, options, joined](const std::stop_token&) {
        return ImportDraft{.source = *source.data(),
                           .options = options,
                           .choices = {.purpose = Purpose::Replace, .replaced = source.id, .joined = joined}};
    };
    begin(nameText(source.name()), reading(makeDraft, true));
}

void SeriesLoader::prepare(const std::vector<std::string>& steps) {
    begin(tr("the prepared series"), [this, steps, study = m_document.study()](const JobContext& job) {
        try {
            job.deliver([this, sources = preparedSources(study, steps, job.stop())] {
                apply(tr("the preparation"), [sources](Study& next) { takePrepared(next, sources); });
            });
        } catch (const InputError& error) {
            job.deliver([this, reason = fromUtf8(error.what())] { emit failed(reason); });
        }
    });
}

void SeriesLoader::importEvents(const QString& path) {
    const SeriesDef def = m_document.current();
    begin(QFileInfo(path).fileName(), [this, path, def,
                                       series = m_document.study().seriesOf(def)](const JobContext& job) {
        const DataSource list = DataSource::fromPath(QFileInfo(path).filesystemFilePath(), job.stop());
        job.deliver([this, def, read = readEvents(list, series)] {
            apply(
                tr("importing events"), [def, events = read.events](Study& study) { addEvents(study, def, events); },
                [this, notices = read.notices] { emit eventsImported(notices); });
        });
    });
}

void SeriesLoader::selectColumn(std::size_t column, std::optional<std::int64_t> window) {
    StudySeries fresh = m_document.study().currentSeries();
    fresh.settings.set(setting::window, std::nullopt);
    const Table& table = *m_document.study().source(fresh.def.source).table;
    const SeriesDef def{fresh.def.source, column, table.columns[column].name, fresh.def.rows};
    emit started(m_name = nameText(table.label(column)));
    apply(tr("the change of column"), [=](Study& study) { selectSeries(study, def, fresh, window); });
}

void SeriesLoader::compareWith(const std::optional<SeriesDef>& reference) {
    emit started(m_name = tr("the series to compare with"));
    apply(tr("the comparison"), [=](Study& study) { study.currentSeries().settings.set(setting::against, reference); });
}

bool SeriesLoader::hasOrigin() const {
    return !m_document.isEmpty() && m_document.study().source(m_document.current().source).sample.empty();
}

std::optional<ImportDraft> SeriesLoader::origin() const {
    if (!hasOrigin()) {
        return std::nullopt;
    }
    const Source& source = m_document.study().source(m_document.current().source);
    return ImportDraft{.source = *source.data(),
                       .options = source.options,
                       .report = m_reported.lock() == source.table ? std::optional(m_report) : std::nullopt,
                       .choices = {.purpose = Purpose::Replace, .replaced = source.id}};
}

void SeriesLoader::begin(const QString& name, JobLane::Work work) {
    m_name = name;
    emit started(name);
    m_lane.start(std::move(work));
}

JobLane::Work SeriesLoader::reading(MakeDraft makeDraft, bool reviewed) {
    return [this, makeDraft = std::move(makeDraft), reviewed,
            sources = m_document.study().sources](const JobContext& job) {
        ImportDraft draft = makeDraft(job.stop());
        try {
            ImportOptions options = draft.options;
            options.analysedColumn = draft.choices.column.toStdString();
            ImportResult result = importTable(draft.source, options, job.progressCallback(), job.stop());
            draft.report = std::move(result.report);
            if (reviewed || draft.report->questions.empty()) {
                const Source source = completedSource(draft, std::move(result.table), sources, job.stop());
                job.deliver([this, source, draft] {
                    m_reported = source.table;
                    m_report = *draft.report;
                    bringIn(source, draft.choices);
                });
                return;
            }
        } catch (const InputError& error) {
            // No option can help a file that has no text to show.
            if (!reviewed && previewTable(draft.source, draft.options).lines.empty()) {
                throw;
            }
            draft.error = fromUtf8(error.what());
        }
        job.deliver([this, draft] { emit reviewNeeded(draft); });
    };
}

void SeriesLoader::bringIn(const Source& source, StartingChoices choices) {
    choices.purpose = m_document.isEmpty() ? Purpose::Open : choices.purpose;
    const auto replaced = std::ranges::find(m_document.study().sources, choices.replaced, &Source::id);
    if (choices.purpose == Purpose::Replace && replaced != m_document.study().sources.end() &&
        isOtherPart(source, *replaced)) {
        choices.purpose = Purpose::Add;
    }
    const RunChoices& chosen = m_profiles.choices();
    StudySeries fresh{.def = {}, .profile = {chosen.spec, chosen.precision, chosen.readout}};
    if (!m_document.isEmpty()) {
        const Settings& before = m_document.study().currentSeries().settings;
        fresh.settings.set(setting::top, before.find<std::int64_t>(setting::top));
        fresh.settings.set(setting::topIsGiven, before.has(setting::topIsGiven));
    }
    fresh.settings.set(setting::anyLength, !source.sample.empty());
    // A column that was asked for and is not there need not cost the user the whole reading.
    QString complaint;
    const std::size_t column = [&] {
        try {
            return source.table->findColumn(choices.column.toStdString());
        } catch (const InputError& error) {
            complaint = fromUtf8(error.what());
            return source.table->findColumn();
        }
    }();
    const auto edit = [=](Study& study) {
        if (choices.purpose == Purpose::Replace) {
            replaceAndShow(study, choices.replaced, source);
        } else if (choices.purpose == Purpose::Reference || choices.purpose == Purpose::Normal) {
            const SeriesDef reference = addCounterpart(study, source);
            study.currentSeries().settings.set(
                choices.purpose == Purpose::Normal ? setting::normalFile : setting::against, reference);
        } else if (choices.purpose == Purpose::Parameter) {
            setOwnSeries(study, analysisNamed(choices.analysis), addCounterpart(study, source));
        } else {
            const SeriesDef first = addFirstColumn(study, source);
            const bool isAsRead = study.source(first.source).table == source.table;
            selectSeries(study, isAsRead ? defOf(first.source, Series(source.table, column)) : first, fresh,
                         choices.window);
            if (choices.fromFolder) {
                applyFolderChoices(study, choices);
            }
        }
    };
    const QString step = choices.purpose == Purpose::Replace ? tr("reading %1 again") : tr("adding %1");
    apply(choices.purpose == Purpose::Open ? QString() : step.arg(nameText(source.name())), edit, [=, this] {
        emit opened(source, choices);
        if (!complaint.isEmpty()) {
            emit failed(complaint);
        }
    });
}

void SeriesLoader::apply(const QString& step, const StudyDocument::Edit& edit, const std::function<void()>& then) {
    const bool isNew = step.isEmpty();
    m_lane.start([=, this, before = isNew ? Study() : m_document.study(),
                  known = isNew ? DrawableSeries() : m_document.drawable()](const JobContext& job) {
        Study after = before;
        edit(after);
        DrawableSeries prepared = known;
        prepared.prepare(after, job.stop());
        job.deliver([=, this] {
            try {
                isNew ? m_document.reset(after, prepared) : m_document.change(step, edit, prepared);
            } catch (const InputError& error) { // An undo has taken away what the edit was about.
                emit failed(fromUtf8(error.what()));
                return;
            }
            if (then) {
                then();
            }
        });
    });
}

} // namespace refrain::ui
