// The stretch of the series that is on screen, and its history. Every plot observes the same one.
#pragma once

#include <QObject>

#include <cstdint>
#include <vector>

namespace refrain::ui {

/// In positions, which may be fractional. Both ends are included.
struct Span {
    double first = 0;
    double last = 1;

    [[nodiscard]] double width() const { return last - first; }
    [[nodiscard]] double at(double fraction) const { return first + fraction * width(); }
    [[nodiscard]] double fractionOf(double position) const { return (position - first) / width(); }
    bool operator==(const Span&) const = default;
};

class ViewRange : public QObject {
    Q_OBJECT

public:
    [[nodiscard]] Span visible() const { return m_visible; }
    [[nodiscard]] Span whole() const { return m_whole; }
    [[nodiscard]] bool canGoBack() const { return !m_history.empty(); }

    /// Shows all of a new series and forgets the history.
    void reset(std::int64_t rows);

    /// Takes in more rows. A view that shows the last row goes on doing so.
    void grow(std::int64_t rows);
    /// Keeps the width, as far as it fits, and slides the span inside the series.
    void show(Span span);

    /// Like show(), but goBack() returns to the present view.
    void jumpTo(Span span);

    /// A factor above 1 zooms in. The position `anchor` stays where it is on screen.
    void zoom(double factor, double anchor);
    void pan(double positions);
    void goBack();

signals:
    void changed();

private:
    [[nodiscard]] double allowedWidth(double width) const;
    [[nodiscard]] Span fitted(Span span) const;

    Span m_whole;
    Span m_visible;
    std::vector<Span> m_history;
};

} // namespace refrain::ui
