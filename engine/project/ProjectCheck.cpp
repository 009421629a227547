#include "engine/project/OpenProject.h"

#include <algorithm>

namespace refrain {
namespace {

bool profileFits(const ProfileResult& result, std::int64_t rows, std::int64_t otherRows) {
    const Profile& profile = result.profile;
    if (result.window < shortestWindow || result.window > std::min(rows, otherRows) || profile.neighbours < 1) {
        return false;
    }
    const std::int64_t windows = rows - result.window + 1;
    const auto isNeighbour = [&](std::int64_t index) {
        return index >= noNeighbour && index <= otherRows - result.window;
    };
    if (result.spec.kind == ProfileKind::Sum) {
        return std::ssize(profile.sum) == windows;
    }
    if (result.spec.kind == ProfileKind::Summary) {
        const kernels::MatrixSummary& summary = profile.summary;
        return summary.rows > 0 && std::ssize(summary.cells) == std::int64_t{summary.rows} * summary.columns &&
               std::ranges::all_of(summary.cells, [&](const auto& cell) {
                   return cell.position >= noNeighbour && cell.position < windows && isNeighbour(cell.index);
               });
    }
    return std::ssize(profile.distance) == windows * profile.neighbours &&
           std::ranges::all_of(profile.index, isNeighbour) &&
           profile.index.size() == (result.spec.kind == ProfileKind::NearestDistance ? 0 : profile.distance.size());
}

bool answerFits(const Answer& answer, const Series& series) {
    const std::vector<Column>& columns = series.table().columns;
    const auto isChannel = [&](std::size_t column) {
        return column < columns.size() && columns[column].role == ColumnRole::Numeric;
    };
    return std::ranges::all_of(answer.question.columns, isChannel) &&
           std::ranges::all_of(answer.entries, [&](const Entry& entry) {
               const auto isStart = [&](std::int64_t position) {
                   return position >= 0 && position <= series.size() - entry.length;
               };
               return entry.length > 0 && isStart(entry.position) && std::ranges::all_of(entry.columns, isChannel) &&
                      (entry.matchesAreElsewhere || std::ranges::all_of(entry.matches, isStart));
           });
}

} // namespace

bool resultsFit(const Project& project, const Series& series, const Table* reference) {
    std::int64_t referenceRows = reference != nullptr ? reference->rows : 0;
    if (project.reference && project.reference->rows) {
        const RowRange chosen = *project.reference->rows;
        if (chosen.empty() || chosen.within({0, referenceRows}) != chosen) {
            return false;
        }
        referenceRows = chosen.size();
    }
    return (!project.profile ||
            profileFits(*project.profile, series.size(), project.profile->selfJoin ? series.size() : referenceRows)) &&
           std::ranges::all_of(project.answers, [&](const auto& answer) { return answerFits(*answer, series); });
}

} // namespace refrain
