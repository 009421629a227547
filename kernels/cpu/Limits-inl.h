// Detail: limitsOf and plainLimitsOf in vectors. Highway includes this file once for each instruction set.
#if defined(REFRAIN_CPU_LIMITS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef REFRAIN_CPU_LIMITS_INL
#undef REFRAIN_CPU_LIMITS_INL
#else
#define REFRAIN_CPU_LIMITS_INL
#endif

#include "kernels/cpu/Refine-inl.h"

HWY_BEFORE_NAMESPACE();
namespace refrain::kernels::cpu::HWY_NAMESPACE {

inline void storeShapeLimits(const ScreenSide& side, int stride, bool scouting, Range cores) {
    const ScreenView& screen = side.screen;
    const Floats zero = hn::Zero(f32);
    for (std::int64_t core = cores.begin; core < cores.end; core += floatLanes) {
        Floats pull = hn::Set(f32, std::numeric_limits<float>::lowest());
        Floats reach = zero;
        for (std::int64_t i = core - stride + 1; i <= core; ++i) {
            const Floats norm = hn::LoadU(f32, screen.windowNorm.data + i);
            const Floats gap = hn::Min(hn::LoadU(f32, screen.windowGap.data + i), hn::Set(f32, screen.gapCeiling));
            pull = hn::IfThenElse(hn::Gt(norm, zero), hn::Max(pull, scouting ? gap : gap * norm), pull);
            reach = hn::Max(reach, norm);
        }
        const auto covered = hn::Gt(reach, zero);
        Floats radius = hn::LoadU(f32, screen.coreRadius.data + core);
        if (scouting) {
            const Floats bound = hn::LoadU(f32, screen.coreBound.data + core);
            radius = hn::Sqrt(hn::MulAdd(radius, radius, bound * bound));
            pull = hn::IfThenElseZero(covered, pull) * radius;
            reach = hn::IfThenElseZero(covered, radius);
        }
        hn::StoreU(hn::IfThenElse(covered, radius, hn::Set(f32, CoreLimits().radius)), f32, side.radius + core);
        hn::StoreU(hn::IfThenElseZero(covered, pull), f32, side.pull + core);
        hn::StoreU(reach, f32, side.reach + core);
    }
}

inline void storePlainLimits(const ScreenSide& side, int stride, bool scouting, Range cores) {
    const ScreenView& screen = side.screen;
    const Floats zero = hn::Zero(f32);
    const Floats half = hn::Set(f32, 0.5F);
    const Floats never = hn::Set(f32, plainNever);
    for (std::int64_t core = cores.begin; core < cores.end; core += floatLanes) {
        Floats bar = hn::Neg(never);
        Floats reach = zero;
        for (std::int64_t i = core - stride + 1; i <= core; ++i) {
            const Floats norm = hn::LoadU(f32, screen.windowNorm.data + i);
            const Floats own = hn::Min(hn::LoadU(f32, screen.windowGap.data + i), hn::Set(f32, screen.gapCeiling));
            bar = hn::IfThenElse(hn::And(hn::Gt(norm, zero), hn::Ge(own, zero)), hn::Max(bar, own), bar);
            reach = hn::Max(reach, norm);
        }
        const Floats norm = hn::LoadU(f32, screen.coreRadius.data + core);
        const Floats bound = hn::LoadU(f32, screen.coreBound.data + core);
        const Floats least = leastEnergies(norm, hn::LoadU(f32, screen.coreLevel.data + core)) - bound * bound * half;
        hn::StoreU(hn::IfThenElse(hn::Gt(reach, zero), scouting ? norm * norm * half : least, never), f32,
                   side.energy + core);
        hn::StoreU(scouting ? bar * hn::Set(f32, screen.coreShare) : bar, f32, side.bar + core);
    }
}

inline void storeLimits(const ScreenSide& side, int stride, bool scouting, Range cores) {
    (side.energy != nullptr ? storePlainLimits : storeShapeLimits)(side, stride, scouting, cores);
}

} // namespace refrain::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
