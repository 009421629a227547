// The tables of tensor-core instructions. Their wrappers, their tests and their measurements all follow from it.
#pragma once

#include <array>
#include <string>
#include <string_view>

namespace refrain::kernels::mma {

enum class Element { B1, S4, S8, S32, F16, Bf16, F32, F64 };

enum class Density {
    Dense,
    Sparse, ///< Two of every four elements in a row of A are stored, and metadata says which.
};

struct ElementTraits {
    std::string_view name; ///< As PTX spells it.
    int bits;
};

constexpr ElementTraits traitsOf(Element element) {
    constexpr std::array<ElementTraits, 8> traits{
        {{"b1", 1}, {"s4", 4}, {"s8", 8}, {"s32", 32}, {"f16", 16}, {"bf16", 16}, {"f32", 32}, {"f64", 64}}};
    return traits[static_cast<std::size_t>(element)];
}

constexpr int elementsPerRegister(Element element) {
    return element == Element::F64 ? 1 : 32 / traitsOf(element).bits;
}

inline constexpr int lanes = 32;

/// C += A * B, where A is m x k and B is k x n. With b1, the product of two bits is their `and`.
struct Shape {
    Element input;
    int m;
    int n;
    int k;
    Element sum;
    int architecture; ///< The first that has the instruction: 80 for sm_80.
    Density density = Density::Dense;

    [[nodiscard]] constexpr bool isSparse() const { return density == Density::Sparse; }
    [[nodiscard]] constexpr bool saturates() const { return input == Element::S4 || input == Element::S8; }
    [[nodiscard]] constexpr int storedColumns() const { return isSparse() ? k / 2 : k; }

    [[nodiscard]] constexpr int aRegisters() const { return m * storedColumns() / lanes / elementsPerRegister(input); }
    [[nodiscard]] constexpr int bRegisters() const { return k * n / lanes / elementsPerRegister(input); }
    [[nodiscard]] constexpr int sumRegisters() const { return m * n / lanes / elementsPerRegister(sum); }

    /// Metadata takes two bits a stored element, and fills only some lanes. The selector says which.
    [[nodiscard]] constexpr int selectors() const { return isSparse() ? lanes * 32 / (2 * m * storedColumns()) : 1; }

    /// "m16n8k16".
    [[nodiscard]] std::string dimensions() const {
        return std::string("m").append(std::to_string(m)) + "n" + std::to_string(n) + "k" + std::to_string(k);
    }

    /// "f16-m16n8k16-f32", or "sparse-f16-m16n8k32-f32".
    [[nodiscard]] std::string id() const {
        return (isSparse() ? "sparse-" : "") + std::string(traitsOf(input).name) + "-" + dimensions() + "-" +
               std::string(traitsOf(sum).name);
    }
};

inline constexpr std::array shapes{
    Shape{Element::F16, 16, 8, 8, Element::F16, 75},
    Shape{Element::F16, 16, 8, 8, Element::F32, 75},
    Shape{Element::F16, 16, 8, 16, Element::F16, 80},
    Shape{Element::F16, 16, 8, 16, Element::F32, 80},
    Shape{Element::Bf16, 16, 8, 16, Element::F32, 80},
    Shape{Element::F64, 8, 8, 4, Element::F64, 80},
    Shape{Element::S8, 8, 8, 16, Element::S32, 75},
    Shape{Element::S8, 16, 8, 16, Element::S32, 80},
    Shape{Element::S8, 16, 8, 32, Element::S32, 80},
    Shape{Element::S4, 8, 8, 32, Element::S32, 75},
    Shape{Element::S4, 16, 8, 32, Element::S32, 80},
    Shape{Element::S4, 16, 8, 64, Element::S32, 80},
    Shape{Element::B1, 8, 8, 128, Element::S32, 80},
    Shape{Element::F16, 16, 8, 16, Element::F16, 80, Density::Sparse},
    Shape{Element::F16, 16, 8, 16, Element::F32, 80, Density::Sparse},
    Shape{Element::F16, 16, 8, 32, Element::F16, 80, Density::Sparse},
    Shape{Element::F16, 16, 8, 32, Element::F32, 80, Density::Sparse},
};

/// Hopper's `wgmma`, which four warps run together. A and the sum are in registers, a quarter in each warp.
inline constexpr std::array groupShapes{
    Shape{Element::F16, 64, 64, 16, Element::F32, 90},
    Shape{Element::F16, 64, 256, 16, Element::F32, 90},
};

} // namespace refrain::kernels::mma
