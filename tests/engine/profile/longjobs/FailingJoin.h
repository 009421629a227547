// A join that fails when it is told to, as a GPU's might.
#pragma once

#include "kernels/api/Join.h"

#include <functional>

namespace refrain::test {

class FailingJoin final : public kernels::Join {
public:
    /// `mayThrow` is called after each piece of work, so that a failure leaves the work half done.
    FailingJoin(std::unique_ptr<kernels::Join> real, std::function<void()> mayThrow)
        : m_real(std::move(real)), m_mayThrow(std::move(mayThrow)) {
        m_mayThrow();
    }

    [[nodiscard]] kernels::Range rows() const override { return m_real->rows(); }
    [[nodiscard]] kernels::Range diagonals() const override { return m_real->diagonals(); }
    [[nodiscard]] std::int64_t bandWidth() const override { return m_real->bandWidth(); }
    [[nodiscard]] kernels::PathCounts paths() const override { return m_real->paths(); }

    [[nodiscard]] std::int64_t pairsIn(kernels::Range someRows, kernels::Range someDiagonals) const override {
        return m_real->pairsIn(someRows, someDiagonals);
    }

    void run(const kernels::WorkUnit& unit) override {
        m_real->run(unit);
        m_mayThrow();
    }

    [[nodiscard]] std::optional<kernels::IndexForecast> forecast() const override { return m_real->forecast(); }

    [[nodiscard]] bool settle(kernels::Range someRows, const std::function<void(double)>& onShare) override {
        const bool isSettled = m_real->settle(someRows, onShare);
        m_mayThrow();
        return isSettled;
    }

    void adopt(const kernels::Profile& found) override {
        m_real->adopt(found);
        m_mayThrow();
    }

    [[nodiscard]] kernels::Profile bestSoFar() override {
        m_mayThrow();
        return m_real->bestSoFar();
    }

    [[nodiscard]] kernels::Profile finish() override {
        m_mayThrow();
        return m_real->finish();
    }

private:
    std::unique_ptr<kernels::Join> m_real;
    std::function<void()> m_mayThrow;
};

} // namespace refrain::test
