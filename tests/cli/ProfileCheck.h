#pragma once

#include <QByteArray>
#include <QString>

#include <cstdint>
#include <span>

namespace refrain::test {

/// Compares the output of `profile` with a reference CSV of `distance,index`, and describes the first fault, if any.
/// A different index is right when it is allowed and attains the distance. `b` is empty for a self-join.
QString profileFault(const QByteArray& actualCsv, const QByteArray& expectedCsv, std::span<const double> a,
                     std::span<const double> b, std::int64_t window);

} // namespace refrain::test
