#include "engine/compat/Conversions.h"

#include "engine/analyses/Analyses.h"

#include <algorithm>

namespace refrain::compat {
namespace {

std::string_view rangeName(QuestionKind kind) {
    return kind == QuestionKind::Similar ? "like" : kind == QuestionKind::Windows ? "between" : setting::normal;
}

std::string_view countName(QuestionKind kind) {
    return kind == QuestionKind::Regimes ? "regimes" : "count";
}

SeriesDef addProjectSource(Study& study, const ProjectSource& stored) {
    Source source{study.sources.size() + 1, stored.path, {}, stored.sample, stored.options, {}, stored.checksum};
    if (stored.path.empty() && stored.sample.empty()) {
        source.pasted = std::make_shared<const std::string>(stored.pasted);
    }
    // The second series may be another column of the first one's file.
    if (study.sources.empty() || !study.sources[0].isSameFileAs(source) ||
        study.sources[0].checksum != source.checksum) {
        study.sources.push_back(std::move(source));
    }
    return {study.sources.back().id, stored.column, stored.columnName, stored.rows};
}

ProjectSource projectSourceOf(const Study& study, const SeriesDef& def) {
    const Source& source = study.source(def.source);
    return {source.path, source.pasted ? *source.pasted : "", source.sample, source.options, def.column, def.columnName,
            def.rows,    source.checksum.value_or(0)};
}

void addAnnotations(Study& study, const SeriesDef& def, const Annotations& said) {
    const std::int64_t first = def.rows ? def.rows->begin : 0;
    const auto add = [&](AnnotationKind kind, RowRange positions, const Note& words = {}) {
        const RowRange rows{first + positions.begin, first + positions.end};
        study.annotations.push_back({kind, def.source, {rows}, words.label, words.text, rows});
    };
    for (const Note& note : said.notes) {
        add(AnnotationKind::Note, note.rows, note);
    }
    for (const RowRange rows : said.picking.mask.ranges) {
        add(AnnotationKind::Mask, rows);
    }
    for (const RowRange rows : said.picking.dismissed) {
        add(AnnotationKind::Dismissal, rows);
    }
    if (said.normal) {
        add(AnnotationKind::Normal, *said.normal);
    }
}

void addAnswer(Study& study, const SeriesDef& def, const std::optional<SeriesDef>& reference, const Answer& answer) {
    Result result = resultOf(answer);
    const Analysis& analysis = analysisNamed(result.recipe.analysis);
    Settings given = settingsOf(answer.question);
    if (answer.question.kind == QuestionKind::Compare && !answer.question.range) {
        given.set(setting::against, reference);
    }
    OpenAnalysis& open = study.open(analysis.id);
    for (const Parameter& parameter : analysis.parameters) {
        const auto found = given.values.find(parameter.name);
        const bool isGiven = found != given.values.end() && parameter.scope != ParameterScope::Scripts;
        result.recipe.settings.set(parameter.name, isGiven ? found->second : parameter.usual);
        if (isGiven && parameter.scope == ParameterScope::Own) {
            open.settings.set(parameter.name, found->second);
        }
    }
    result.recipe.series = def;
    for (Finding& finding : result.findings) {
        finding.rarity = std::numeric_limits<double>::quiet_NaN(); // It was not stored.
    }
    if (!analysis.readsNotes) {
        study.keep(std::make_shared<const Result>(std::move(result)));
    }
}

} // namespace

Settings settingsOf(const Question& question) {
    Settings settings;
    setPicking(settings, question.picking);
    settings.set(setting::window, question.window);
    settings.set(rangeName(question.kind), question.range);
    settings.set("similarity", question.leastCorrelation);
    settings.set("by", std::string(nameOf(question.measure)));
    settings.set("neighbours", std::int64_t{question.neighbours});
    if (question.count > 0) {
        settings.set(countName(question.kind), std::int64_t{question.count});
    }
    settings.set("channels", question.columns);
    return settings;
}

std::optional<Question> questionOf(const Recipe& recipe) {
    const std::optional<QuestionKind> kind = valueOf(questionNames, recipe.analysis);
    if (!kind) {
        return std::nullopt;
    }
    const Settings& settings = recipe.settings;
    Question question{*kind, settings.get<std::int64_t>(setting::window), pickingIn(settings),
                      recipe.other() ? std::nullopt : settings.find<RowRange>(rangeName(*kind)),
                      settings.find<double>("similarity")};
    for (const DiscordMeasure measure : allDiscordMeasures) {
        question.measure = nameOf(measure) == settings.get<std::string>("by") ? measure : question.measure;
    }
    question.neighbours = static_cast<int>(settings.find<std::int64_t>("neighbours").value_or(question.neighbours));
    question.count = static_cast<int>(settings.get<std::int64_t>(countName(*kind)));
    return question;
}

Finding findingOf(const Entry& entry) {
    return {entry.label,    static_cast<FindingKind>(std::min(entry.role, EntryRole::Plain)),
            entry.position, entry.length,
            entry.value,    std::vector(entry.detail.empty() ? 0 : 1, entry.detail),
            entry.matches,  entry.matchesAreElsewhere,
            entry.columns};
}

Result resultOf(const Answer& answer) {
    const Question& question = answer.question;
    Result result{.recipe = {std::string(nameOf(questionNames, question.kind))},
                  .window = question.window,
                  .summary = answer.summary,
                  .valueName = answer.valueName,
                  .curves = answer.curves,
                  .notices = answer.notices,
                  .channels = question.columns,
                  .pan = answer.pan,
                  .loss = answer.loss,
                  .model = answer.model};
    if (question.kind == QuestionKind::Discords && question.measure == DiscordMeasure::Plain) {
        result.spec.metric = Metric::Plain;
    }
    std::ranges::transform(answer.entries, std::back_inserter(result.findings), findingOf);
    return result;
}

Answer answerFrom(Result result, const Question& question) {
    Answer answer{question,
                  std::move(result.summary),
                  std::move(result.valueName),
                  {},
                  std::move(result.curves),
                  std::move(result.pan),
                  std::move(result.loss),
                  std::move(result.model),
                  std::move(result.notices)};
    if (question.kind == QuestionKind::Channels) {
        answer.question.columns = result.channels;
    }
    for (Finding& finding : result.findings) {
        if (question.kind != QuestionKind::Notes && finding.label.starts_with('D')) {
            finding.label[0] = 'A'; // As 0.1 labelled discords.
        }
        if (finding.outside.empty()) {
            answer.entries.push_back({finding.label, static_cast<EntryRole>(finding.kind), finding.position,
                                      finding.length, finding.value, finding.detail(), finding.matches,
                                      finding.matchesAreElsewhere, finding.channels});
        }
    }
    return answer;
}

Study studyOf(const Project& project) {
    Study study;
    const SeriesDef def = addProjectSource(study, project.source);
    const std::optional<SeriesDef> reference =
        project.reference ? std::optional(addProjectSource(study, *project.reference)) : std::nullopt;
    StudySeries& series = study.select(def);
    FindingOptions picking = project.annotations.picking;
    picking.mask.ranges.clear();
    picking.dismissed.clear();
    setPicking(series.settings, picking);
    series.settings.set(setting::against, reference);
    series.profile.readout = project.readout;
    if (const std::int64_t window = project.profile ? project.profile->window : project.window; window > 0) {
        series.settings.set(setting::window, window);
    }
    if (project.profile) {
        series.profile.spec = project.profile->spec;
        series.profile.precision = project.profile->plan.variant.precision();
        study.keep({def, project.profile->selfJoin ? std::nullopt : reference, project.profile});
    }
    addAnnotations(study, def, project.annotations);
    for (const std::shared_ptr<const Answer>& answer : project.answers) {
        addAnswer(study, def, reference, *answer);
    }
    return study;
}

Project projectOf(const Study& study) {
    const StudySeries& series = study.currentSeries();
    Study asWritten = study;
    for (Annotation& annotation : asWritten.annotations) {
        annotation.rows = annotation.anchor.rows;
    }
    const Settings settings = asWritten.settingsOf(series.def);
    Project project{projectSourceOf(study, series.def),
                    std::nullopt,
                    settings.get<std::int64_t>(setting::window),
                    series.profile.readout,
                    {{}, pickingIn(settings), settings.find<RowRange>(setting::normal)},
                    {},
                    {},
                    std::make_shared<const Study>(study)};
    const std::optional<SeriesDef> reference = settings.find<SeriesDef>(setting::against);
    if (reference) {
        project.reference = projectSourceOf(study, *reference);
    }
    for (const ListedNote& note : notesOf(asWritten, series.def)) {
        if (note.outside.empty()) {
            project.annotations.notes.push_back({note.rows, note.label, note.text});
        }
    }
    if (const KeptProfile* kept = study.profile(series.def);
        kept != nullptr && (!kept->against || kept->against == reference)) {
        project.profile = kept->result;
    }
    for (const std::shared_ptr<const Result>& result : study.results) {
        if (const std::optional<Question> question = questionOf(result->recipe);
            question && result->recipe.series == series.def) {
            project.answers.push_back(std::make_shared<const Answer>(answerFrom(*result, *question)));
        }
    }
    return project;
}

} // namespace refrain::compat
