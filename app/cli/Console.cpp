#include "app/cli/Console.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <utility>

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

namespace refrain::cli {
namespace {

constexpr std::chrono::milliseconds redrawInterval{200};

bool errorsGoToTerminal() {
#ifdef _WIN32
    return _isatty(_fileno(stderr)) != 0;
#else
    return isatty(fileno(stderr)) != 0;
#endif
}

std::string durationText(double seconds) {
    const long long whole = std::llround(std::ceil(seconds));
    if (whole < 60) {
        return fmt::format("{} s", whole);
    }
    if (whole < 3600) {
        return fmt::format("{} min {} s", whole / 60, whole % 60);
    }
    return fmt::format("{} h {} min", whole / 3600, whole % 3600 / 60);
}

} // namespace

std::string printable(std::string_view text) {
    std::string safe(text);
    std::ranges::replace_if(safe, [](unsigned char byte) { return (byte < ' ' && byte != '\n') || byte == 0x7f; }, ' ');
    return safe;
}

void printNotice(std::string_view text) {
    std::fprintf(stderr, "%s\n", printable(text).c_str());
}

void printError(std::string_view text) {
    std::fprintf(stderr, "Error: %s\n", printable(text).c_str());
}

ProgressLine::ProgressLine(std::string activity) : m_activity(std::move(activity)) {}

ProgressLine::~ProgressLine() {
    if (m_width > 0) {
        std::fprintf(stderr, "\r%*s\r", m_width + 2, ""); // Two more for an echoed ^C.
    }
}

ProgressCallback ProgressLine::callback() {
    if (!errorsGoToTerminal()) {
        return {};
    }
    return [this](const Progress& progress) { show(progress); };
}

void ProgressLine::show(const Progress& progress) {
    const auto now = std::chrono::steady_clock::now();
    if (now - m_lastShown < redrawInterval) {
        return;
    }
    m_lastShown = now;

    std::string line = fmt::format("{}: {:.0f}%", m_activity, std::floor(100 * progress.fraction));
    if (progress.secondsRemaining) {
        line += fmt::format(", {} left", durationText(*progress.secondsRemaining));
    }
    m_width = std::max(m_width, static_cast<int>(line.size()));
    std::fprintf(stderr, "\r%-*s", m_width, line.c_str());
}

} // namespace refrain::cli
