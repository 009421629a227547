// Writes an inline-PTX wrapper for each row of Shapes.h. The build runs it: refrain-generate-mma OUTPUT
#include "kernels/mma/Shapes.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cctype>
#include <fstream>
#include <iostream>
#include <vector>

namespace refrain::kernels::mma {
namespace {

/// "sparse-f16-m16n8k32-f32" becomes "SparseF16M16N8K32F32".
std::string pascalCase(std::string_view words) {
    std::string name;
    bool startsWord = true;
    for (const unsigned char letter : words) {
        if (letter != '-') {
            name += static_cast<char>(startsWord ? std::toupper(letter) : letter);
        }
        startsWord = std::isalpha(letter) == 0;
    }
    return name;
}

std::string fragmentType(Element element, int registers) {
    return fmt::format("Fragment<Element::{}, {}>", pascalCase(traitsOf(element).name), registers);
}

/// Numbers the operands of an asm statement as they are added. Outputs must come first.
class Operands {
public:
    std::string addOutput(std::string_view name, Element element, int registers) {
        return addFragment(m_outputs, "+", name, element, registers);
    }

    std::string addInput(std::string_view name, Element element, int registers) {
        return addFragment(m_inputs, "", name, element, registers);
    }

    std::string addScalar(char constraint, std::string_view value) {
        m_inputs.push_back(fmt::format("\"{}\"({})", constraint, value));
        return lastPlaceholder();
    }

    [[nodiscard]] std::string constraints() const {
        return fmt::format("            : {}\n            : {}", fmt::join(m_outputs, ", "), fmt::join(m_inputs, ", "));
    }

private:
    std::string addFragment(std::vector<std::string>& list, std::string_view access, std::string_view name,
                            Element element, int registers) {
        const char constraint = element == Element::F64 ? 'd' : (element == Element::F32 ? 'f' : 'r');
        std::vector<std::string> placeholders;
        for (int i = 0; i < registers; ++i) {
            list.push_back(fmt::format("\"{}{}\"({}.registers[{}])", access, constraint, name, i));
            placeholders.push_back(lastPlaceholder());
        }
        return fmt::format("{{{}}}", fmt::join(placeholders, ","));
    }

    [[nodiscard]] std::string lastPlaceholder() const {
        return fmt::format("%{}", m_outputs.size() + m_inputs.size() - 1);
    }

    std::vector<std::string> m_outputs;
    std::vector<std::string> m_inputs;
};

/// Not volatile: the compiler must be free to interleave these with loads, and to drop those that go unused.
std::string asmStatement(const Shape& shape) {
    Operands operands;
    const std::string sum = operands.addOutput("sum", shape.sum, shape.sumRegisters());
    const std::string a = operands.addInput("a", shape.input, shape.aRegisters());
    const std::string b = operands.addInput("b", shape.input, shape.bRegisters());
    std::string arguments = fmt::format("{0}, {1}, {2}, {0}", sum, a, b);
    if (shape.isSparse()) {
        arguments += ", " + operands.addScalar('r', "metadata.bits");
        arguments += ", " + operands.addScalar('n', "selector");
    }
    const std::string modifiers = fmt::format(
        ".sync.aligned.{0}.row.col{1}.{2}.{3}.{3}.{2}{4}", shape.dimensions(), shape.saturates() ? ".satfinite" : "",
        traitsOf(shape.sum).name, traitsOf(shape.input).name, shape.input == Element::B1 ? ".and.popc" : "");
    return fmt::format("asm({}{} \"\n            \"{};\"\n{});", shape.isSparse() ? "REFRAIN_SPARSE_MMA \"" : "\"mma",
                       modifiers, arguments, operands.constraints());
}

constexpr std::string_view opening = R"(// Written by the build from kernels/mma/Shapes.h. Edit that table instead.
#pragma once

#include "kernels/mma/Fragment.cuh"
#include "kernels/mma/Group.cuh"

#if CUDART_VERSION >= 12050
#define REFRAIN_SPARSE_MMA "mma.sp::ordered_metadata"
#else
#define REFRAIN_SPARSE_MMA "mma.sp"
#endif

namespace refrain::kernels::mma {
)";

constexpr std::string_view denseSignature =
    "static __device__ __forceinline__ void multiplyAdd(Sum& sum, const A& a, const B& b) {";

constexpr std::string_view sparseSignature = R"(template <int selector>
    static __device__ __forceinline__ void multiplyAdd(Sum& sum, const A& a, const B& b, SparseMetadata metadata) {
        static_assert(selector >= 0 && selector < selectors, "This shape has no such sparsity selector.");)";

constexpr std::string_view wrapper = R"(
struct {name} {{
    static constexpr int shapeIndex = {index};
    static constexpr bool isSparse = {sparse};
    static constexpr int selectors = {selectors};
    using A = {a};
    using B = {b};
    using Sum = {sum};

    {signature}
#if __CUDA_ARCH__ >= {architecture}0
        {statement}
#elif defined(__CUDA_ARCH__)
        __trap();
#endif
    }}
}};
)";

constexpr std::string_view groupWrapper = R"(
struct Group{name} {{
    using A = {a};
    using Sum = {sum};

    static __device__ __forceinline__ void multiplyAdd([[maybe_unused]] Sum& sum, [[maybe_unused]] const A& a,
                                                       [[maybe_unused]] SharedMatrix b) {{
        REFRAIN_ON_HOPPER("wgmma.mma_async.sync.aligned.{dimensions}.{sumType}.{inputType}.{inputType} "
            "{arguments}, 1, 1, 1, 0;"
{constraints});
    }}
}};
)";

/// The four constants keep the sum, and neither negate A or B nor transpose B.
std::string groupWrapperOf(const Shape& shape) {
    using namespace fmt::literals;
    constexpr int warps = 4;
    Operands operands;
    std::string arguments = operands.addOutput("sum", shape.sum, shape.sumRegisters() / warps);
    arguments += ", " + operands.addInput("a", shape.input, shape.aRegisters() / warps);
    arguments += ", " + operands.addScalar('l', "b.descriptor");
    return fmt::format(
        groupWrapper, "name"_a = pascalCase(shape.id()), "a"_a = fragmentType(shape.input, shape.aRegisters() / warps),
        "sum"_a = fragmentType(shape.sum, shape.sumRegisters() / warps), "dimensions"_a = shape.dimensions(),
        "sumType"_a = traitsOf(shape.sum).name, "inputType"_a = traitsOf(shape.input).name, "arguments"_a = arguments,
        "constraints"_a = operands.constraints());
}

std::string header() {
    using namespace fmt::literals;
    std::string text(opening);
    std::vector<std::string> names;
    for (const Shape& shape : shapes) {
        names.push_back(pascalCase(shape.id()));
        text +=
            fmt::format(wrapper, "name"_a = names.back(), "index"_a = names.size() - 1, "sparse"_a = shape.isSparse(),
                        "selectors"_a = shape.selectors(), "a"_a = fragmentType(shape.input, shape.aRegisters()),
                        "b"_a = fragmentType(shape.input, shape.bRegisters()),
                        "sum"_a = fragmentType(shape.sum, shape.sumRegisters()),
                        "signature"_a = shape.isSparse() ? sparseSignature : denseSignature,
                        "architecture"_a = shape.architecture, "statement"_a = asmStatement(shape));
    }
    for (const Shape& shape : groupShapes) {
        text += groupWrapperOf(shape);
    }
    text += fmt::format("\nusing AllInstructions = InstructionList<\n    {}>;\n", fmt::join(names, ",\n    "));
    return text + "\n} // namespace refrain::kernels::mma\n\n#undef REFRAIN_SPARSE_MMA\n";
}

} // namespace
} // namespace refrain::kernels::mma

int main(int argc, char** argv) {
    if (argc != 2) {
        std::cerr << "Usage: refrain-generate-mma OUTPUT\n";
        return 2;
    }
    try {
        std::ofstream out;
        out.exceptions(std::ios::failbit | std::ios::badbit);
        out.open(argv[1]);
        out << refrain::kernels::mma::header();
        out.close();
    } catch (const std::exception& error) {
        std::cerr << "Cannot write " << argv[1] << ": " << error.what() << '\n';
        return 1;
    }
    return 0;
}
