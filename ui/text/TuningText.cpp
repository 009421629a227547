#include "ui/text/TuningText.h"

#include "ui/text/Formatting.h"

#include <QObject>

#include <algorithm>

namespace refrain::ui {

QString targetName(const tuning::Target& target) {
    QString name =
        target.kind == kernels::ProfileKind::Left ? QObject::tr("left/right") : fromUtf8(nameOf(target.kind));
    if (target.index) {
        name += QObject::tr(", index");
    }
    if (target.metric == kernels::Metric::Plain) {
        name += QObject::tr(", plain");
    }
    if (target.precision == kernels::Precision::Single) {
        name += QObject::tr(", approx.");
    }
    return name + QStringLiteral(" · ") + fromUtf8(describe(target.windows));
}

QString targetDescription(const tuning::Target& target) {
    return fromUtf8(describe(target)).replace(QLatin1String("single"), QObject::tr("single (approximate)"));
}

QString variantName(const std::string& id) {
    return nameText(id).mid(id.starts_with("gpu-") || id.starts_with("cpu-") ? 4 : 0);
}

QString configurationName(const tuning::Configuration& configuration) {
    return variantName(configuration.variant) + QStringLiteral(" × ") + QString::number(configuration.blockSize);
}

QString trialTimeText(double seconds) {
    const bool isLong = seconds >= 0.9995;
    const double amount = isLong ? seconds : 1000 * seconds;
    return QString::number(amount, 'f', amount >= 99.95 ? 0 : (amount >= 9.995 ? 1 : 2)) + (isLong ? " s" : " ms");
}

QString ratioText(double ratio) {
    return QString::number(ratio, 'f', ratio < 10 ? 2 : 1) + u'×';
}

QString gainText(const tuning::JobGain& gain, const std::string& seriesName) {
    const QString subject =
        gain.isWholeSeries
            ? nameText(seriesName)
            : QObject::tr("The start of %1 (%2 values)").arg(nameText(seriesName), countText(gain.length));
    const QString now = QObject::tr("%1 takes %2").arg(subject, trialTimeText(gain.secondsAfter));
    if (!gain.hasChanged) {
        return QObject::tr("%1, as before: nothing beat the kernel that it had.").arg(now);
    }
    const QString change = gain.isBeyondNoise
                               ? QObject::tr("%1 as fast").arg(ratioText(gain.secondsBefore / gain.secondsAfter))
                               : QObject::tr("the same, within the noise");
    return QObject::tr("%1, against %2 before tuning: %3.").arg(now, trialTimeText(gain.secondsBefore), change);
}

int finishedTargets(const tuning::Sweep& sweep) {
    return static_cast<int>(
        std::ranges::count_if(sweep.targets, [](const tuning::TargetResult& done) { return done.winner.has_value(); }));
}

QString sweepTitle(const tuning::Sweep& sweep) {
    QStringList parts{nameText(sweep.startedAt).left(16).replace(u'T', u' ') + " UTC",
                      fromUtf8(nameOf(sweep.deviceKind)).toUpper(),
                      countText(finishedTargets(sweep), QObject::tr("target"), QObject::tr("targets"))};
    if (!sweep.series.empty()) {
        parts << nameText(sweep.series);
    }
    return parts.join(QStringLiteral(" · "));
}

} // namespace refrain::ui
