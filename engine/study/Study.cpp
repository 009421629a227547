#include "engine/study/Study.h"

#include "engine/core/Errors.h"
#include "engine/study/Events.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <random>
#include <utility>

namespace refrain {
namespace {

constexpr std::array<std::pair<std::string_view, AnnotationKind>, 3> rangeSettings{
    {{setting::mask, AnnotationKind::Mask},
     {setting::dismiss, AnnotationKind::Dismissal},
     {setting::normalRanges, AnnotationKind::Normal}}};

template <typename List, typename Key, typename Member>
auto& required(List& list, const Key& key, Member member) {
    const auto found = std::ranges::find(list, key, member);
    if (found == list.end()) {
        throw InputError("The study has no such file or series.");
    }
    return *found;
}

template <typename List>
auto& currentIn(List& series, std::size_t current) {
    if (current >= series.size()) {
        throw InputError("The study has no series. Add a file first.");
    }
    return series[current];
}

/// Random, so that two programs that add to one project choose different ones.
SourceId newSourceId() {
    std::random_device device;
    return std::uniform_int_distribution<SourceId>(1)(device);
}

void followColumn(SeriesDef& def, const Table& table) {
    const auto isNamed = [&](const Column& column) {
        return column.name == def.columnName && column.role == ColumnRole::Numeric;
    };
    const bool isNumeric = def.column < table.columns.size() && table.columns[def.column].role == ColumnRole::Numeric;
    if (!isNumeric || !isNamed(table.columns[def.column])) {
        if (const auto named = std::ranges::find_if(table.columns, isNamed); named != table.columns.end()) {
            def.column = named - table.columns.begin();
        } else if (!isNumeric) {
            def.column = table.findColumn();
        }
        def.columnName = table.columns[def.column].name;
    }
    if (def.rows && (def.rows->empty() || def.rows->within({0, table.rows}) != *def.rows)) {
        def.rows.reset();
    }
}

} // namespace

const Source& Study::source(SourceId id) const {
    return required(sources, id, &Source::id);
}

Source& Study::source(SourceId id) {
    return required(sources, id, &Source::id);
}

const StudySeries& Study::entry(const SeriesDef& def) const {
    return required(series, def, &StudySeries::def);
}

StudySeries& Study::entry(const SeriesDef& def) {
    return required(series, def, &StudySeries::def);
}

const StudySeries& Study::currentSeries() const {
    return currentIn(series, current);
}

StudySeries& Study::currentSeries() {
    return currentIn(series, current);
}

Series Study::seriesOf(const SeriesDef& def) const {
    const Source& from = source(def.source);
    if (!from.table) {
        throw InputError(fmt::format("{} cannot be read any more. Put it back, or choose another file.", from.name()));
    }
    const Series whole(from.table, def.column);
    return def.rows ? whole.slice(def.rows->begin, def.rows->end) : whole;
}

SourceId Study::addSource(Source added) {
    auto known = std::ranges::find_if(sources, [&](const Source& each) { return each.readsLike(added); });
    if (known == sources.end() && added.steps.empty() && wayOfReading(added.options) == ImportOptions()) {
        known = std::ranges::find_if(sources, [&](const Source& each) { return each.isSameFileAs(added); });
    }
    if (known == sources.end()) {
        added.id = newSourceId();
        placeAnnotations(*this, sources.emplace_back(std::move(added)).id);
        return sources.back().id;
    }
    if (!known->table) {
        replaceSource(known->id, std::move(added));
    }
    return known->id;
}

void Study::replaceSource(SourceId id, Source replacement) {
    replacement.id = id;
    source(id) = std::move(replacement);
    forgetResults(id);
    followColumns(*this, id);
    placeAnnotations(*this, id);
}

StudySeries& Study::select(const SeriesDef& def) {
    current = std::ranges::find(series, def, &StudySeries::def) - series.begin();
    return current < series.size() ? series[current] : series.emplace_back(StudySeries{def});
}

SeriesDef Study::addSeries(Source added, std::string_view column) {
    const SourceId id = addSource(std::move(added));
    const std::shared_ptr<const Table>& table = source(id).table;
    if (!table) {
        throw InputError("A source must be read before its series can be added.");
    }
    return select(defOf(id, Series(table, table->findColumn(column)))).def;
}

void Study::removeSeries(const SeriesDef& def) {
    const std::size_t place = &entry(def) - series.data();
    std::erase_if(profiles, [&](const KeptProfile& kept) { return kept.series == def; });
    std::erase_if(results, [&](const auto& kept) { return kept->recipe.series == def; });
    std::erase_if(report.items, [&](const ReportItem& item) { return item.series == def; });
    series.erase(series.begin() + static_cast<std::ptrdiff_t>(place));
    current -= current > 0 && place <= current ? 1 : 0;
}

Settings Study::settingsOf(const SeriesDef& def) const {
    Settings settings = entry(def).settings;
    for (const auto& [name, kind] : rangeSettings) {
        settings.set(name, annotatedRows(*this, def, kind));
    }
    if (const std::vector<RowRange> normal = annotatedRows(*this, def, AnnotationKind::Normal); !normal.empty()) {
        settings.set(setting::normal, normal.back());
    }
    std::vector<RowRange> rejected;
    for (const Annotation& event : annotations) {
        if (const auto positions = positionsOf(event, def);
            positions && event.verdict == Verdict::Rejected && !event.isMatch) {
            rejected.push_back(*positions);
        }
    }
    settings.set(setting::rejected, rejected);
    if (entry(def).profile.spec.metric == Metric::Plain) {
        settings.set(setting::metric, std::string(nameOf(Metric::Plain)));
    }
    return settings;
}

void Study::applySettings(const SeriesDef& def, const Settings& settings) {
    for (const std::string_view name : {setting::window, setting::top, setting::topIsGiven, setting::includeConstant,
                                        setting::maskFlat, setting::maskBelow, setting::against, setting::columns,
                                        setting::allColumns, setting::normalFile, setting::sets, setting::anyLength}) {
        if (const auto given = settings.values.find(name); given != settings.values.end()) {
            entry(def).settings.set(name, given->second);
        }
    }
    Annotator annotator(*this, def);
    for (const auto& [name, kind] : rangeSettings) {
        for (const RowRange positions : settings.get<std::vector<RowRange>>(name)) {
            annotator.add(kind, positions);
        }
    }
    std::vector<ListedEvent> rejected;
    for (const RowRange positions : settings.get<std::vector<RowRange>>(setting::rejected)) {
        rejected.push_back({.rows = positions, .verdict = Verdict::Rejected});
    }
    addEvents(*this, def, rejected);
    if (const std::optional<RowRange> normal = settings.find<RowRange>(setting::normal);
        normal && !settings.has(setting::normalRanges)) {
        clearAnnotations(*this, def.source, AnnotationKind::Normal);
        annotate(*this, def, AnnotationKind::Normal, *normal);
    }
}

const OpenAnalysis* Study::opened(std::string_view id) const {
    const auto found = std::ranges::find(analyses, id, &OpenAnalysis::id);
    return found != analyses.end() ? &*found : nullptr;
}

OpenAnalysis& Study::open(std::string_view id) {
    const auto found = std::ranges::find(analyses, id, &OpenAnalysis::id);
    return found != analyses.end() ? *found : analyses.emplace_back(OpenAnalysis{std::string(id)});
}

void Study::close(std::string_view id) {
    std::erase_if(analyses, [&](const OpenAnalysis& each) { return each.id == id; });
}

std::shared_ptr<const Result> Study::result(const SeriesDef& def, std::string_view analysis) const {
    const auto found = std::ranges::find_if(
        results, [&](const auto& kept) { return kept->recipe.series == def && kept->recipe.analysis == analysis; });
    return found != results.end() ? *found : nullptr;
}

const KeptProfile* Study::profile(const SeriesDef& def) const {
    const auto found = std::ranges::find(profiles, def, &KeptProfile::series);
    return found != profiles.end() ? &*found : nullptr;
}

std::shared_ptr<const ProfileResult> Study::currentProfile(const SeriesDef& def) const {
    const StudySeries& wanted = entry(def);
    const KeptProfile* kept = profile(def);
    const bool fits = kept != nullptr && kept->against == wanted.settings.find<SeriesDef>(setting::against) &&
                      kept->result->window == wanted.settings.get<std::int64_t>(setting::window) &&
                      kept->result->spec == wanted.profile.spec &&
                      kept->result->plan.variant.precision() == wanted.profile.precision;
    return fits ? kept->result : nullptr;
}

void Study::keep(std::shared_ptr<const Result> computed) {
    std::erase(results, result(computed->recipe.series, computed->recipe.analysis));
    results.push_back(std::move(computed));
}

void Study::keep(KeptProfile computed) {
    std::erase_if(profiles, [&](const KeptProfile& kept) { return kept.series == computed.series; });
    profiles.push_back(std::move(computed));
}

void Study::adopt(KeptProfile computed) {
    StudySeries& own = entry(computed.series);
    own.settings.set(setting::window, computed.result->window);
    own.settings.set(setting::against, computed.against);
    own.profile.spec = computed.result->spec;
    own.profile.precision = computed.result->plan.variant.precision();
    keep(std::move(computed));
}

void Study::forgetResults(SourceId id) {
    const auto uses = [id](const SeriesDef& first, const std::optional<SeriesDef>& second) {
        return first.source == id || (second && second->source == id);
    };
    std::erase_if(profiles, [&](const KeptProfile& kept) { return uses(kept.series, kept.against); });
    std::erase_if(results, [&](const auto& kept) {
        return uses(kept->recipe.series, kept->recipe.other()) ||
               std::ranges::count(kept->recipe.others(), id, &SeriesDef::source) > 0;
    });
}

bool Study::saysTheSameAs(const Study& other) const {
    return sources == other.sources && series == other.series && current == other.current &&
           annotations == other.annotations && analyses == other.analyses && report == other.report;
}

void forEachSeriesDef(Study& study, const std::function<void(SeriesDef&)>& visit) {
    for (StudySeries& each : study.series) {
        visit(each.def);
        forEachSeriesDef(each.settings, visit);
    }
    for (OpenAnalysis& each : study.analyses) {
        forEachSeriesDef(each.settings, visit);
    }
    for (ReportItem& item : study.report.items) {
        visit(item.series);
    }
}

void followColumns(Study& study, SourceId id) {
    const std::shared_ptr<const Table> table = study.source(id).table;
    if (!table || study.series.empty()) {
        return;
    }
    forEachSeriesDef(study, [&](SeriesDef& def) {
        if (def.source == id) {
            followColumn(def, *table);
        }
    });
    // Two series may have become one, and then the current one's settings hold.
    const StudySeries shown = study.currentSeries();
    for (const StudySeries& each : std::exchange(study.series, {})) {
        study.select(each.def) = each;
    }
    study.select(shown.def) = shown;
}

bool isOrdinaryJob(const ProfileResult& profile) {
    return profile.selfJoin && profile.plan.variant.exact && profile.spec.kind == ProfileKind::Nearest &&
           profile.spec.metric == Metric::Normalised;
}

bool isOrdinaryProfile(const ProfileResult& profile) {
    return profile.complete && isOrdinaryJob(profile);
}

} // namespace refrain
