// The instruction sets that Highway compiles for: one for each vector width, and the portable one. Include this before
// Highway's own headers.
#pragma once

#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_AVX3_DL | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)

/// Calls add(target, name, function) for each that is wider than the portable one, the widest first. The function is
/// null where the build lacks the target.
#define REFRAIN_FOR_WIDE_TARGETS(add, function)                                                                        \
    add(HWY_AVX3, "avx512", HWY_CHOOSE_AVX3(function));                                                                \
    add(HWY_AVX2, "avx2", HWY_CHOOSE_AVX2(function));                                                                  \
    add(HWY_SSE4, "sse4", HWY_CHOOSE_SSE4(function))
