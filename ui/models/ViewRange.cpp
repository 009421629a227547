#include "ui/models/ViewRange.h"

#include <algorithm>

namespace refrain::ui {
namespace {

constexpr double narrowestWidth = 8;

} // namespace

void ViewRange::reset(std::int64_t rows) {
    m_whole = {0, static_cast<double>(std::max<std::int64_t>(rows - 1, 1))};
    m_visible = m_whole;
    m_history.clear();
    emit changed();
}

void ViewRange::grow(std::int64_t rows) {
    const double added = std::max(static_cast<double>(rows - 1) - m_whole.last, 0.0);
    if (m_visible.last >= m_whole.last - 0.5) {
        m_visible = {m_visible.first > 0 ? m_visible.first + added : 0, m_whole.last + added};
    }
    m_whole.last += added;
    emit changed();
}

void ViewRange::show(Span span) {
    span = fitted(span);
    if (span != m_visible) {
        m_visible = span;
        emit changed();
    }
}

void ViewRange::jumpTo(Span span) {
    if (fitted(span) != m_visible) {
        m_history.push_back(m_visible);
        show(span);
    }
}

void ViewRange::zoom(double factor, double anchor) {
    const double width = allowedWidth(m_visible.width() / factor);
    const double first = anchor - m_visible.fractionOf(anchor) * width;
    show({first, first + width});
}

void ViewRange::pan(double positions) {
    show({m_visible.first + positions, m_visible.last + positions});
}

void ViewRange::goBack() {
    if (canGoBack()) {
        m_visible = m_history.back();
        m_history.pop_back();
        emit changed();
    }
}

double ViewRange::allowedWidth(double width) const {
    return std::min(std::max(width, narrowestWidth), m_whole.width());
}

Span ViewRange::fitted(Span span) const {
    const double width = allowedWidth(span.width());
    const double first = std::clamp(span.first - (width - span.width()) / 2, m_whole.first, m_whole.last - width);
    return {first, first + width};
}

} // namespace refrain::ui
