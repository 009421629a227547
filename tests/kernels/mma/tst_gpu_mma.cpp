// Every generated wrapper against a scalar product. The elements are whole numbers that are small enough for each
// format to hold every partial sum, so the results must be equal.
#include "kernels/api/Hardware.h"
#include "tests/kernels/mma/RunInstruction.h"
#include "tests/support/TestData.h"

#include <QTest>

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <iostream>
#include <limits>
#include <random>

using namespace refrain::kernels;
using namespace refrain::kernels::mma;
using namespace refrain::test;

namespace {

using Matrix = std::vector<std::vector<std::int64_t>>;

struct Limits {
    std::int64_t least;
    std::int64_t most;
};

constexpr Limits s32{std::numeric_limits<std::int32_t>::min(), std::numeric_limits<std::int32_t>::max()};

Limits inputLimits(const Shape& shape) {
    switch (shape.input) {
    case Element::B1:
        return {0, 1};
    case Element::S4:
        return {-8, 7};
    case Element::S8:
        return {-128, 127};
    case Element::F64:
        return {-1'000'000, 1'000'000};
    default:
        return shape.sum == Element::F16 ? Limits{-9, 9} : Limits{-255, 255};
    }
}

std::uint64_t encode(Element element, std::int64_t value) {
    const auto single = std::bit_cast<std::uint32_t>(static_cast<float>(value));
    switch (element) {
    case Element::F64:
        return std::bit_cast<std::uint64_t>(static_cast<double>(value));
    case Element::F32:
        return single;
    case Element::Bf16:
        return single >> 16;
    case Element::F16: // The exponent's bias falls from 127 to 15.
        return value == 0 ? 0 : (single >> 31 << 15) | (((single & 0x7fffffff) >> 13) - ((127 - 15) << 10));
    default:
        return static_cast<std::uint64_t>(value) & ((std::uint64_t{1} << traitsOf(element).bits) - 1);
    }
}

double decode(Element element, std::uint64_t bits) {
    switch (element) {
    case Element::F64:
        return std::bit_cast<double>(bits);
    case Element::F32:
        return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
    case Element::F16: {
        const int exponent = static_cast<int>(bits >> 10 & 31);
        const auto significand = static_cast<double>((bits & 1023) + (exponent > 0 ? 1024 : 0));
        return std::ldexp((bits & 0x8000) != 0 ? -significand : significand, std::max(exponent, 1) - 25);
    }
    default:
        return static_cast<std::int32_t>(bits);
    }
}

/// Where a warp holds one element: "Matrix Fragments for mma" in the PTX ISA.
struct Place {
    int lane;
    int word;
    int shift;
};

/// Four lanes share each row of A and each column of B, and take a register's worth of it in turn.
Place placeInB(const Shape& shape, int row, int column) {
    const int packed = elementsPerRegister(shape.input);
    return {4 * column + row / packed % 4, row / packed / 4, row % packed * traitsOf(shape.input).bits};
}

Place placeInA(const Shape& shape, int row, int storedColumn) {
    Place place = placeInB(shape, storedColumn, row % 8);
    place.word = place.word * (shape.m / 8) + row / 8;
    return place;
}

Place placeInSum(const Shape& shape, int row, int column) {
    const int packed = elementsPerRegister(shape.sum);
    const int element = row / 8 * 2 + column % 2;
    return {row % 8 * 4 + column / 2, element / packed, element % packed * traitsOf(shape.sum).bits};
}

/// A lane describes sixteen columns of two rows that are eight apart.
Place placeInMetadata(const Shape& shape, int selector, int row, int storedColumn) {
    return {row % 8 * 4 + selector * (shape.k / 16) + storedColumn / 8, 0, row / 8 * 16 + storedColumn % 8 * 2};
}

WarpFragment pack(const Shape& shape, Element element, const Matrix& matrix, Place (*placeOf)(const Shape&, int, int)) {
    WarpFragment fragment{};
    for (int row = 0; row < std::ssize(matrix); ++row) {
        for (int column = 0; column < std::ssize(matrix[row]); ++column) {
            const Place place = placeOf(shape, row, column);
            fragment.words[place.lane][place.word] |= encode(element, matrix[row][column]) << place.shift;
        }
    }
    return fragment;
}

} // namespace

class GpuMmaTest : public QObject {
    Q_OBJECT

public:
    explicit GpuMmaTest(Device device) : m_device(std::move(device)) {}

private slots:
    void matchesScalarProduct_data() {
        QTest::addColumn<int>("shapeIndex");
        QTest::addColumn<int>("selector");
        for (int index = 0; index < std::ssize(shapes); ++index) {
            for (int selector = 0; selector < shapes[index].selectors(); ++selector) {
                QTest::addRow("%s, selector %d", shapes[index].id().c_str(), selector) << index << selector;
            }
        }
    }

    void matchesScalarProduct() {
        QFETCH(int, shapeIndex);
        QFETCH(int, selector);
        const Shape& shape = shapes[shapeIndex];
        if (shape.architecture > compiledArchitecture(m_device)) {
            QSKIP("This GPU or this build lacks the instruction.");
        }
        for (int trial = 0; trial < 20; ++trial) {
            const std::string wrong =
                compare(shapeIndex, selector, inputLimits(shape), inputLimits(shape), {-500, 500});
            QVERIFY2(wrong.empty(), wrong.c_str());
        }
    }

    void saturates_data() {
        QTest::addColumn<int>("shapeIndex");
        QTest::addColumn<bool>("upwards");
        for (int index = 0; index < std::ssize(shapes); ++index) {
            if (shapes[index].saturates()) {
                QTest::addRow("%s, up", shapes[index].id().c_str()) << index << true;
                QTest::addRow("%s, down", shapes[index].id().c_str()) << index << false;
            }
        }
    }

    /// The products share a sign, so the order of the additions does not matter. About half the sums overflow.
    void saturates() {
        QFETCH(int, shapeIndex);
        QFETCH(bool, upwards);
        const Shape& shape = shapes[shapeIndex];
        if (shape.architecture > compiledArchitecture(m_device)) {
            QSKIP("This GPU or this build lacks the instruction.");
        }
        const std::int64_t most = inputLimits(shape).most;
        const std::int64_t room = shape.k * most * most / 2;
        const std::string wrong = upwards
                                      ? compare(shapeIndex, 0, {0, most}, {0, most}, {s32.most - room, s32.most})
                                      : compare(shapeIndex, 0, {-most, 0}, {0, most}, {s32.least, s32.least + room});
        QVERIFY2(wrong.empty(), wrong.c_str());
    }

    void measuresEveryInstruction() {
        std::vector<std::string> expected{"fp32", "fp64", "memory"};
        for (const Shape& shape : shapes) {
            if (shape.architecture <= compiledArchitecture(m_device)) {
                expected.push_back(shape.id());
            }
        }
        std::vector<std::string> measured;
        for (const HardwareRate& rate : measureHardware(m_device)) {
            std::cout << rate.name << ": " << rateText(rate) << '\n';
            QVERIFY(rate.perSecond > 0 && std::isfinite(rate.perSecond));
            measured.push_back(rate.id);
        }
        QCOMPARE(measured, expected);
    }

private:
    Matrix randomMatrix(int rows, int columns, Limits limits) {
        std::uniform_int_distribution<std::int64_t> values(limits.least, limits.most);
        Matrix matrix(rows, std::vector<std::int64_t>(columns));
        for (auto& row : matrix) {
            std::ranges::generate(row, [&] { return values(m_random); });
        }
        return matrix;
    }

    /// Lanes that the selector passes over get metadata too, so that reading the wrong lane shows.
    std::uint32_t randomMetadata() {
        constexpr std::array<std::uint32_t, 6> orderedPairs{0b0100, 0b1000, 0b1100, 0b1001, 0b1101, 0b1110};
        std::uint32_t bits = 0;
        for (int group = 0; group < 8; ++group) {
            bits = bits << 4 | orderedPairs[m_random() % orderedPairs.size()];
        }
        return bits;
    }

    /// Empty when the GPU agrees, and otherwise both results in full.
    std::string compare(int shapeIndex, int selector, Limits inA, Limits inB, Limits inSum) {
        const Shape& shape = shapes[shapeIndex];
        const Matrix a = randomMatrix(shape.m, shape.storedColumns(), inA);
        const Matrix b = randomMatrix(shape.k, shape.n, inB);
        const Matrix sum = randomMatrix(shape.m, shape.n, inSum);
        WarpRegisters registers{pack(shape, shape.input, a, placeInA),
                                pack(shape, shape.input, b, placeInB),
                                pack(shape, shape.sum, sum, placeInSum),
                                {}};
        std::ranges::generate(registers.metadata, [&] { return randomMetadata(); });
        const WarpFragment result = runInstruction(m_device, shapeIndex, selector, registers);

        const auto columnOf = [&](int row, int stored) {
            if (!shape.isSparse()) {
                return stored;
            }
            const Place place = placeInMetadata(shape, selector, row, stored);
            return stored / 2 * 4 + static_cast<int>(registers.metadata[place.lane] >> place.shift & 3);
        };
        int wrong = 0;
        std::string table;
        for (int row = 0; row < shape.m; ++row) {
            table += fmt::format("\nrow {:2}:", row);
            for (int column = 0; column < shape.n; ++column) {
                std::int64_t expected = sum[row][column];
                for (int stored = 0; stored < shape.storedColumns(); ++stored) {
                    expected += a[row][stored] * b[columnOf(row, stored)][column];
                }
                expected = shape.saturates() ? std::clamp(expected, s32.least, s32.most) : expected;
                const Place place = placeInSum(shape, row, column);
                const double actual = decode(shape.sum, result.words[place.lane][place.word] >> place.shift);
                const bool agrees = actual == static_cast<double>(expected);
                table += agrees ? fmt::format(" {}", actual) : fmt::format(" {}[{}]", actual, expected);
                wrong += agrees ? 0 : 1;
            }
        }
        if (wrong == 0) {
            return {};
        }
        // Qt Test would cut a message this long.
        std::cout << shape.id() << " on the GPU, with [the scalar product] where it differs:" << table << '\n';
        return fmt::format("{} of {} sums differ", wrong, shape.m * shape.n);
    }

    Device m_device;
    std::mt19937 m_random{1};
};

int main(int argc, char** argv) {
    const DeviceList& list = availableDevices();
    if (list.devices.front().kind != DeviceKind::Gpu) {
        std::cout << "SKIP: " << list.whyNoGpu << '\n';
        return skippedExitStatus;
    }
    std::cout << "Testing on " << list.devices.front().name << '\n';
    GpuMmaTest test(list.devices.front());
    return QTest::qExec(&test, argc, argv);
}

#include "tst_gpu_mma.moc"
