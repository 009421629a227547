#include "engine/study/StudyMerge.h"

#include <algorithm>

namespace refrain {
namespace {

template <typename List, typename Key, typename Member = std::identity>
bool holds(const List& list, const Key& key, Member member = {}) {
    return std::ranges::find(list, key, member) != list.end();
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
        for (auto& [name, value] : recipe.settings.values) {
            if (auto* def = std::get_if<SeriesDef>(&value)) {
                renumber(def->source);
            }
        }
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
        if (same == mine.sources.end() && !holds(base.sources, id, &Source::id)) {
            while (holds(mine.sources, id, &Source::id) || (id != source.id && holds(other.sources, id, &Source::id))) {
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

void mergeAnnotations(const Study& base, Study& mine, const Study& theirs, TheirRemovals removals) {
    // A project that does not know the file at all has been replaced by another, and has removed nothing.
    std::erase_if(mine.annotations, [&](const Annotation& own) {
        return removals == TheirRemovals::Follow && holds(theirs.sources, own.source, &Source::id) &&
               !holds(theirs.annotations, own) && holds(base.annotations, own);
    });
    for (const Annotation& annotation : theirs.annotations) {
        if (!holds(base.annotations, annotation) && !holds(mine.annotations, annotation)) {
            mine.annotations.push_back(annotation);
        }
    }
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
        if (!holds(mine.sources, source.id, &Source::id)) {
            mine.sources.push_back(source);
        }
    }
    mergeEntries(base.series, mine.series, theirs.series, &StudySeries::def);
    mergeEntries(base.analyses, mine.analyses, theirs.analyses, &OpenAnalysis::id);
    mergeAnnotations(base, mine, theirs, removals);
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
