#include "engine/study/StudyMerge.h"

#include <algorithm>
#include <set>
#include <utility>

namespace refrain {
namespace {

bool hasId(const Study& study, SourceId id) {
    return std::ranges::count(study.sources, id, &Source::id) > 0;
}

void renumberSources(Study& study, const std::map<SourceId, SourceId>& ids) {
    const auto renumber = [&](SourceId& id) { id = ids.contains(id) ? ids.at(id) : id; };
    for (Source& source : study.sources) {
        renumber(source.id);
    }
    for (Annotation& annotation : study.annotations) {
        renumber(annotation.source);
    }
    forEachSeriesDef(study, [&](SeriesDef& def) { renumber(def.source); });
    for (KeptProfile& kept : study.profiles) {
        renumber(kept.series.source);
        if (kept.against) {
            renumber(kept.against->source);
        }
    }
    for (std::shared_ptr<const Result>& kept : study.results) {
        Recipe recipe = kept->recipe;
        renumber(recipe.series.source);
        forEachSeriesDef(recipe.settings, [&](SeriesDef& def) { renumber(def.source); });
        if (recipe != kept->recipe) {
            Result copy = *kept;
            copy.recipe = std::move(recipe);
            kept = std::make_shared<const Result>(std::move(copy));
        }
    }
}

/// Gives each source of `other` the id that its file has in `mine`. An id that `base` knows is one file, even if it
/// has moved.
void alignSources(Study& other, const Study& mine, const Study& base) {
    std::map<SourceId, SourceId> ids;
    for (const Source& source : other.sources) {
        const auto same =
            std::ranges::find_if(mine.sources, [&](const Source& own) { return own.isSameFileAs(source); });
        SourceId id = same != mine.sources.end() ? same->id : source.id;
        if (same == mine.sources.end() && !hasId(base, id)) {
            while (hasId(mine, id) || (id != source.id && hasId(other, id))) {
                id += other.sources.size();
            }
        }
        ids[source.id] = id;
    }
    renumberSources(other, ids);
}

void mergeSettings(const Settings& base, Settings& mine, const Settings& theirs) {
    const auto valueIn = [](const Settings& settings, const std::string& name) {
        return settings.has(name) ? std::optional(settings.values.at(name)) : std::nullopt;
    };
    for (const Settings* named : {&base, &theirs}) {
        for (const auto& [name, value] : named->values) {
            // The second series goes with the choice of profile, which is always mine.
            if (name != setting::against && valueIn(mine, name) == valueIn(base, name)) {
                mine.set(name, valueIn(theirs, name));
            }
        }
    }
}

/// For the series and the open analyses, which both have settings.
template <typename Entry, typename Key>
void mergeEntries(const std::vector<Entry>& base, std::vector<Entry>& mine, const std::vector<Entry>& theirs,
                  Key Entry::* key) {
    for (const Entry& entry : theirs) {
        const auto before = std::ranges::find(base, entry.*key, key);
        if (const auto own = std::ranges::find(mine, entry.*key, key); own != mine.end()) {
            mergeSettings(before != base.end() ? before->settings : Settings(), own->settings, entry.settings);
        } else if (before == base.end()) {
            mine.push_back(entry);
        }
    }
}

/// Dismissing a common motif makes thousands, so they are not searched one by one.
auto indexOf(const std::vector<Annotation>& annotations) {
    const auto isBefore = [](const Annotation* a, const Annotation* b) { return a->identity() < b->identity(); };
    std::set<const Annotation*, decltype(isBefore)> index(isBefore);
    for (const Annotation& annotation : annotations) {
        index.insert(&annotation);
    }
    return index;
}

void mergeAnnotations(const Study& base, Study& mine, const Study& theirs, TheirRemovals removals) {
    const std::vector<Annotation> own = std::exchange(mine.annotations, {});
    const auto inBase = indexOf(base.annotations);
    const auto inMine = indexOf(own);
    const auto inTheirs = indexOf(theirs.annotations);
    std::ranges::remove_copy_if(own, std::back_inserter(mine.annotations), [&](const Annotation& each) {
        // A project that does not know the file at all has been replaced by another, and has removed nothing.
        return removals == TheirRemovals::Follow && hasId(theirs, each.source) && inBase.contains(&each) &&
               !inTheirs.contains(&each);
    });
    std::ranges::copy_if(theirs.annotations, std::back_inserter(mine.annotations),
                         [&](const Annotation& each) { return !inBase.contains(&each) && !inMine.contains(&each); });
}

void mergeResults(Study& mine, Study& theirs) {
    for (const Source& source : theirs.sources) {
        if (!source.checksum || mine.source(source.id).checksum != source.checksum) {
            theirs.forgetResults(source.id);
        }
    }
    for (const KeptProfile& kept : theirs.profiles) {
        if (mine.profile(kept.series) == nullptr) {
            mine.keep(kept);
        }
    }
    for (const std::shared_ptr<const Result>& kept : theirs.results) {
        if (!mine.result(kept->recipe.series, kept->recipe.analysis)) {
            mine.keep(kept);
        }
    }
}

} // namespace

Study mergeStudies(Study base, Study mine, Study theirs, TheirRemovals removals) {
    alignSources(theirs, mine, base);
    alignSources(base, mine, base);
    for (const Source& source : theirs.sources) {
        if (!hasId(mine, source.id)) {
            mine.sources.push_back(source);
        }
    }
    mergeEntries(base.series, mine.series, theirs.series, &StudySeries::def);
    mergeEntries(base.analyses, mine.analyses, theirs.analyses, &OpenAnalysis::id);
    mergeAnnotations(base, mine, theirs, removals);
    mine.report = mine.report == base.report ? theirs.report : mine.report;
    mergeResults(mine, theirs);
    for (const Source& source : theirs.sources) {
        followColumns(mine, source.id);
        if (source.table != mine.source(source.id).table) {
            placeAnnotations(mine, source.id);
        }
    }
    return mine;
}

} // namespace refrain
