// Arrays as a table, and a table as something that a project can hold.
#pragma once

#include "engine/study/Source.h"

namespace refrain::python {

/// Gives the source the text of its table, and the options that read that back to the same numbers.
void embedTable(Source& source);

} // namespace refrain::python
