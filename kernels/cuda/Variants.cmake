# The table of GPU variants. Each becomes a translation unit of its own, and a row of variantTable().
# The first of a family that fits a job is its default. Those marked BASIC are in every build, and those marked
# HOPPER only in builds for sm_90.
#
# Sieve<stride, row slots, operand format, run length, exact, warps in a group>
refrain_gpu_variant(gpu-sieve8 Sieve "8, 4, OperandFormat::SplitHalf, 4096, true" BASIC)
refrain_gpu_variant(gpu-sieve16 Sieve "16, 4, OperandFormat::SplitHalf, 4096, true" BASIC)
refrain_gpu_variant(gpu-sieve4 Sieve "4, 4, OperandFormat::SplitHalf, 1024, true" BASIC)
refrain_gpu_variant(gpu-sieve2 Sieve "2, 4, OperandFormat::SplitHalf, 512, true" BASIC)
refrain_gpu_variant(gpu-sieve8-group Sieve "8, 2, OperandFormat::SplitHalf, 4096, true, 4" BASIC HOPPER)
refrain_gpu_variant(gpu-sieve16-group Sieve "16, 2, OperandFormat::SplitHalf, 4096, true, 4" BASIC HOPPER)
refrain_gpu_variant(gpu-sieve1-float Sieve "1, 4, OperandFormat::Float, 256, true" BASIC)
refrain_gpu_variant(gpu-sieve2-float Sieve "2, 4, OperandFormat::Float, 1024, true" BASIC)
refrain_gpu_variant(gpu-sieve4-float Sieve "4, 4, OperandFormat::Float, 2048, true")
refrain_gpu_variant(gpu-sieve8-float Sieve "8, 4, OperandFormat::Float, 4096, true" BASIC)
refrain_gpu_variant(gpu-sieve8-half Sieve "8, 4, OperandFormat::Half, 2048, true")
refrain_gpu_variant(gpu-sieve16-half Sieve "16, 4, OperandFormat::Half, 4096, true")
refrain_gpu_variant(gpu-sieve8-slots2 Sieve "8, 2, OperandFormat::SplitHalf, 4096, true")
refrain_gpu_variant(gpu-sieve16-slots2 Sieve "16, 2, OperandFormat::SplitHalf, 4096, true")
refrain_gpu_variant(gpu-sieve8-run1024 Sieve "8, 4, OperandFormat::SplitHalf, 1024, true")
refrain_gpu_variant(gpu-sieve8-single Sieve "8, 4, OperandFormat::SplitHalf, 4096, false")
refrain_gpu_variant(gpu-sieve16-single Sieve "16, 4, OperandFormat::SplitHalf, 4096, false")
refrain_gpu_variant(gpu-sieve4-single Sieve "4, 4, OperandFormat::SplitHalf, 1024, false")
refrain_gpu_variant(gpu-sieve2-single Sieve "2, 4, OperandFormat::SplitHalf, 512, false")

# SlidingWindow<precision, diagonals a lane, unrolled rows, tile height>
refrain_gpu_variant(gpu-sliding8 SlidingWindow "double, 8, 8, 64" BASIC)
refrain_gpu_variant(gpu-sliding8-tall SlidingWindow "double, 8, 8, 192")
refrain_gpu_variant(gpu-sliding4 SlidingWindow "double, 4, 16, 64")
refrain_gpu_variant(gpu-sliding8-single SlidingWindow "float, 8, 16, 128" BASIC)
refrain_gpu_variant(gpu-sliding16-single SlidingWindow "float, 16, 16, 128")

# Shuffle<precision, columns a lane>
refrain_gpu_variant(gpu-shuffle4 Shuffle "double, 4" BASIC)
refrain_gpu_variant(gpu-shuffle8-single Shuffle "float, 8")

# Index<leaf size, group size, operand format, exact>
refrain_gpu_variant(gpu-index128 Index "128, 256, OperandFormat::Half, true" BASIC)
refrain_gpu_variant(gpu-index64 Index "64, 256, OperandFormat::Half, true")
refrain_gpu_variant(gpu-index128-wide Index "128, 512, OperandFormat::Half, true")
refrain_gpu_variant(gpu-index64-float Index "64, 256, OperandFormat::Float, true" BASIC)
refrain_gpu_variant(gpu-draft Index "64, 256, OperandFormat::Half, false" BASIC)
refrain_gpu_variant(gpu-draft-float Index "64, 256, OperandFormat::Float, false" BASIC)

# Scan<groups of warps on a multiprocessor>
refrain_gpu_variant(gpu-scan Scan "3" BASIC HOPPER)
