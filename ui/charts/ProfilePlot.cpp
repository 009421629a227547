#include "ui/charts/ProfilePlot.h"

#include "ui/charts/MarkPainter.h"
#include "ui/models/Workspace.h"
#include "ui/text/Formatting.h"
#include "ui/text/ProfileText.h"

#include <QPainter>

#include <algorithm>

namespace refrain::ui {
namespace {

QString howToRead(const ProfileData& profile) {
    const bool isDistance = profile.readout == Readout::Distance;
    const bool isPartial = profile.state == ProfileState::Partial;
    if (profile.result.spec.kind == ProfileKind::Sum) {
        return isPartial ? ProfilePlot::tr("some pairs are not in the sums")
                         : ProfilePlot::tr("high: a common shape · low: a rare one");
    }
    if (isPartial) {
        return isDistance ? ProfilePlot::tr("true distances may be lower")
                          : ProfilePlot::tr("true correlations may be higher");
    }
    if (profile.isDraft()) {
        return ProfilePlot::tr("some windows have a nearer neighbour");
    }
    if (profile.furthest.size() > 0) {
        return ProfilePlot::tr("strong: the nearest · faint: the last of them");
    }
    if (profile.against) {
        return isDistance ? ProfilePlot::tr("low: shared · high: new") : ProfilePlot::tr("high: shared · low: new");
    }
    return isDistance ? ProfilePlot::tr("low: a shape that repeats · high: no close match")
                      : ProfilePlot::tr("high: a shape that repeats · low: no close match");
}

} // namespace

ProfilePlot::ProfilePlot(Workspace& workspace, const Theme& theme)
    : TimePlot(workspace, theme, "profilePlot", tr("Matrix profile"), &ThemeColors::profile) {}

Plot::Heading ProfilePlot::heading() const {
    const ProfileData* profile = workspace().profile().get();
    if (profile == nullptr) {
        return {.title = tr("Matrix profile")};
    }
    return {profileTitle(profile->result.spec), profileDetail(*profile), profileBadge(*profile), howToRead(*profile)};
}

void ProfilePlot::setPlaceholder(const QString& text) {
    m_placeholder = text;
    repaintData();
}

const MinMaxPyramid* ProfilePlot::trace() const {
    return workspace().profile() ? &workspace().profile()->pyramid : nullptr;
}

/// The same at every zoom, so that a height always means the same. The room at both ends is for the markers' labels.
Span ProfilePlot::valueRange() const {
    const ProfileData* profile = workspace().profile().get();
    if (profile == nullptr || profile->pyramid.extent().isEmpty()) {
        return {};
    }
    const Extent nearest = profile->pyramid.extent();
    const Extent furthest = profile->furthest.extent();
    Span values{std::min({0.0, nearest.low, furthest.low}), std::max({0.0, nearest.high, furthest.high})};
    if (profile->showsCorrelations()) {
        values = {std::min({0.9, nearest.low, furthest.low}), 1};
    } else if (values.width() == 0) {
        values.last = 1;
    }
    return {values.at(-0.12), values.at(1.18)};
}

Plot::Axes ProfilePlot::layOut(const QRectF& area) {
    Axes axes = TimePlot::layOut(area);
    if (workspace().profile() && workspace().profile()->showsCorrelations()) {
        std::erase_if(axes.vertical,
                      [this](const Tick& tick) { return std::abs(scale().values.at(tick.fraction)) > 1.001; });
    }
    return axes;
}

void ProfilePlot::paintData(QPainter& painter) const {
    if (trace() == nullptr) {
        paintPlaceholder(painter, m_placeholder);
        return;
    }
    if (trace()->extent().isEmpty()) {
        const bool complete = workspace().profile()->state == ProfileState::Complete;
        paintPlaceholder(painter, complete ? tr("No window has a neighbour.") : tr("No neighbours found yet."));
        return;
    }
    paintSelection(painter);
    paintGaps(painter);
    if (const MinMaxPyramid& furthest = workspace().profile()->furthest; furthest.size() > 0) {
        paintTrace(painter, furthest, scale(), {.color = withAlpha(traceColor(), 0.35)});
    }
    paintTrace(painter, *trace(), scale(), {.color = traceColor()});
    paintMarkers(painter);
}

void ProfilePlot::paintMarkers(QPainter& painter) const {
    const ResultData* motifs = workspace().list(FindingKind::Repeat).get();
    const ResultData* anomalies = workspace().list(FindingKind::Anomaly).get();
    if (motifs == nullptr || anomalies == nullptr || workspace().tab() != nullptr) { // A tab has labels of its own.
        return;
    }
    painter.setFont(scaledFont(font(), 0.8, true));
    const ProfileData& profile = *workspace().profile();
    DotPainter paintDot(painter, plotArea(), colors());
    const auto mark = [&](Selection finding, std::int64_t position, double distance) {
        const QPointF point(scale().x(static_cast<double>(position)), scale().y(profile.shown(distance)));
        const bool isMotif = finding.list == FindingKind::Repeat;
        if (plotArea().contains(point)) {
            paintDot({point, isMotif ? colors().motif : colors().anomaly, workspace().selection() == finding,
                      isMotif == (profile.readout == Readout::Distance)},
                     workspace().list(finding.list)->findings()[finding.rank].label);
        }
    };
    // A set need not be a window of this profile, so its marker sits on the window that is centred on it.
    const auto markCentre = [&](Selection finding, std::int64_t position, std::int64_t length) {
        const std::int64_t centred =
            std::clamp<std::int64_t>(position + (length - profile.result.window) / 2, 0, profile.pyramid.size() - 1);
        mark(finding, centred, profile.result.profile.distance[centred * profile.result.profile.neighbours]);
    };
    // Discords are peaks of this profile. Anomalies need not be, and are marked on their score.
    for (int rank = 0; anomalies->result->isPicked && rank < std::ssize(anomalies->findings()); ++rank) {
        markCentre({FindingKind::Anomaly, rank}, anomalies->findings()[rank].position,
                   anomalies->findings()[rank].length);
    }
    for (int rank = 0; rank < std::ssize(motifs->findings()); ++rank) {
        const Finding& motif = motifs->findings()[rank];
        if (!motifs->result->isPicked) {
            markCentre({FindingKind::Repeat, rank}, motif.position, motif.length);
            markCentre({FindingKind::Repeat, rank}, motif.matches[0], motif.length);
            continue;
        }
        // A pair shows in a left profile only at its later end, and in a right profile at its earlier one.
        if (!profile.result.selfJoin || profile.result.spec.kind != ProfileKind::Left) {
            mark({FindingKind::Repeat, rank}, motif.position, motif.value);
        }
        if (profile.result.selfJoin && profile.result.spec.kind != ProfileKind::Right) {
            mark({FindingKind::Repeat, rank}, motif.matches[0], motif.value);
        }
    }
}

} // namespace refrain::ui
