#include "ui/text/ProfileText.h"

#include "ui/drawable/SeriesData.h"
#include "ui/text/Formatting.h"

#include <QObject>

namespace refrain::ui {

QString profileTitle(const ProfileSpec& spec) {
    switch (spec.kind) {
    case ProfileKind::Left:
        return QObject::tr("Left profile");
    case ProfileKind::Right:
        return QObject::tr("Right profile");
    case ProfileKind::KNearest:
        return countText(spec.neighbours, QObject::tr("nearest neighbour"), QObject::tr("nearest neighbours"));
    case ProfileKind::Sum:
        return QObject::tr("Sum of correlations");
    case ProfileKind::Summary:
        return QObject::tr("Matrix summary");
    default:
        return QObject::tr("Matrix profile");
    }
}

QString profileDetail(const ProfileData& profile) {
    const ProfileSpec& spec = profile.result.spec;
    QStringList parts{QObject::tr("window %1").arg(countText(profile.result.window))};
    if (spec.metric == Metric::Plain) {
        parts << QObject::tr("plain distance");
    } else if (profile.showsCorrelations()) {
        parts << QObject::tr("correlation");
    }
    if (spec.threshold || spec.kind == ProfileKind::Sum) {
        parts << QObject::tr("threshold %1").arg(spec.threshold.value_or(0));
    }
    if (profile.against) {
        parts << QObject::tr("against %1").arg(sourceAndColumn(*profile.against));
    }
    return parts.join(QStringLiteral(" · "));
}

QString precisionLabel(const ProfileData& profile) {
    if (profile.isDraft()) {
        return QObject::tr("Draft");
    }
    return profile.isApproximate() ? QObject::tr("Approximate") : QString();
}

QString profileBadge(const ProfileData& profile) {
    QStringList parts;
    if (const QString precision = precisionLabel(profile); !precision.isEmpty()) {
        parts << precision;
    }
    if (profile.state == ProfileState::Running) {
        parts << QObject::tr("Best so far");
    } else if (profile.state == ProfileState::Partial) {
        parts << QObject::tr("Partial: stopped at %1").arg(percentText(profile.fractionDone));
    }
    return parts.join(QStringLiteral(" · "));
}

QString readoutName(const ProfileData& profile) {
    if (profile.result.spec.kind == ProfileKind::Sum) {
        return QObject::tr("Sum");
    }
    return profile.readout == Readout::Distance ? QObject::tr("Distance") : QObject::tr("Correlation");
}

QString readoutText(const ProfileData& profile, double shown) {
    QString text = profile.showsCorrelations() ? QString::number(shown, 'f', 4) : distanceText(shown);
    // A plain distance has the data's own scale, which may be tiny or vast.
    if (profile.result.spec.metric == Metric::Plain && (shown < 0.1 || shown >= 1e7)) {
        text = QString::number(shown, 'g', 4);
    }
    return profile.isApproximate() ? QStringLiteral("≈ ") + text : text;
}

QString sourceAndColumn(const SeriesData& data) {
    return nameText(data.table->sourceName) + QStringLiteral(": ") + nameText(data.series.name());
}

} // namespace refrain::ui
