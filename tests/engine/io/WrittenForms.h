// One table in every layout and container that Refrain reads.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace refrain::test {

struct WrittenForm {
    std::string name;
    std::string bytes;
    double stepSeconds = 0;
    double scale = 1; ///< What a value of 1 reads as.
};

/// Whole numbers below 90 in size, for whole days of hours.
std::vector<double> randomReadings(std::uint64_t seed);

/// Each has `values` as its default column.
std::vector<WrittenForm> writtenForms(const std::vector<double>& values);

std::string zipped(const std::vector<std::pair<std::string, std::string>>& members);

/// A signal with `values` at 24 Hz and, with `slowToo`, one of zeros at 1 Hz.
std::string edfOf(const std::vector<double>& values, bool slowToo);

} // namespace refrain::test
