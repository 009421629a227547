#include "engine/study/StudyHistory.h"

#include <algorithm>
#include <utility>

namespace refrain {
namespace {

Study withoutResults(Study study) {
    study.profiles.clear();
    study.results.clear();
    return study;
}

} // namespace

bool StudyHistory::change(const std::string& name, const Edit& edit, bool joinsLast) {
    Study next = m_study;
    edit(next);
    if (next.saysTheSameAs(m_study)) {
        return false;
    }
    if (!joinsLast || !m_future.empty() || undoName() != name) {
        m_past.push_back({name, withoutResults(m_study)});
    }
    m_future.clear();
    m_study = std::move(next);
    return true;
}

void StudyHistory::amendThroughout(const Edit& edit) {
    edit(m_study);
    for (std::vector<Step>* steps : {&m_past, &m_future}) {
        for (Step& each : *steps) {
            edit(each.study);
            each.study = withoutResults(std::move(each.study));
        }
    }
}

std::optional<std::string> StudyHistory::nameOfLast(const std::vector<Step>& steps) {
    return steps.empty() ? std::nullopt : std::optional(steps.back().name);
}

void StudyHistory::step(std::vector<Step>& from, std::vector<Step>& to) {
    if (from.empty()) {
        return;
    }
    Step next = std::move(from.back());
    from.pop_back();
    next.study.profiles = m_study.profiles;
    next.study.results = m_study.results;
    for (const Source& source : m_study.sources) {
        const auto same = std::ranges::find(next.study.sources, source.id, &Source::id);
        if (same == next.study.sources.end() || same->table != source.table) {
            next.study.forgetResults(source.id);
        }
    }
    to.push_back({std::move(next.name), withoutResults(std::exchange(m_study, std::move(next.study)))});
}

} // namespace refrain
