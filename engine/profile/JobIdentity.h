// All that decides a job's result. A checkpoint serves only a job with the same identity.
#pragma once

#include "engine/profile/ComputeProfile.h"

namespace refrain {

struct SeriesDigest {
    std::int64_t length = 0; ///< 0 for no series.
    std::uint64_t checksum = 0;

    bool operator==(const SeriesDigest&) const = default;
};

struct JobIdentity {
    SeriesDigest series;
    SeriesDigest against;
    std::int64_t window = 0;
    ProfileSpec spec; ///< With the defaults for what its kind does not use.
    Precision precision = Precision::Double;

    bool operator==(const JobIdentity&) const = default;
};

SeriesDigest digestOf(std::span<const double> values);

JobIdentity identityOf(const ProfileRequest& request, Precision precision);

/// Completes "It was made with ...". The two differ.
std::string describeDifference(const JobIdentity& stored, const JobIdentity& wanted);

} // namespace refrain
