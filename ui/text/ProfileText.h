// A profile's kind, standing and values in words, the same wherever they show.
#pragma once

#include "ui/drawable/ProfileData.h"

#include <QString>

namespace refrain::ui {

/// "Matrix profile", "Left profile", "3 nearest neighbours".
QString profileTitle(const ProfileSpec& spec);

/// "window 100 · correlation · against b.csv".
QString profileDetail(const ProfileData& profile);

/// Why the result is not final or not exact; empty when it is both.
QString profileBadge(const ProfileData& profile);

/// "Distance", "Correlation" or "Sum".
QString readoutName(const ProfileData& profile);

/// "Draft", "Approximate", or empty for a profile that is neither.
QString precisionLabel(const ProfileData& profile);

/// A value as the profile shows it, marked when it is approximate.
QString readoutText(const ProfileData& profile, double shown);

/// "b.csv: level".
QString sourceAndColumn(const SeriesData& data);

} // namespace refrain::ui
