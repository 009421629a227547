// Detail: brings together what two programs did to one study.
#pragma once

#include "engine/study/Study.h"

namespace refrain {

enum class TheirRemovals { Follow, Ignore };

/// `mine`, with what `theirs` has changed since `base`, which both started from. Where both changed a setting, mine
/// holds. Where both changed a note, both versions stay. With an empty `base`, nothing of either is removed.
Study mergeStudies(Study base, Study mine, Study theirs, TheirRemovals removals = TheirRemovals::Follow);

} // namespace refrain
