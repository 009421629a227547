refrain_add_cold_sources(Conversions.cpp Detectors.cpp Exports.cpp Merge.cpp Projects.cpp Questions.cpp)

include(MovedHeaders.cmake)
set(generated "${CMAKE_CURRENT_BINARY_DIR}/include")
while(movedHeaders)
    list(POP_FRONT movedHeaders old new)
    file(CONFIGURE OUTPUT "${generated}/${old}" CONTENT "// Moved since 0.1.\n#pragma once\n\n#include \"@new@\"\n" @ONLY)
endwhile()

set(folders "${CMAKE_CURRENT_SOURCE_DIR}/include" "${generated}")
target_include_directories(refrain_engine PUBLIC "$<BUILD_INTERFACE:${folders}>")
set_property(TARGET refrain_engine PROPERTY REFRAIN_COMPAT_HEADERS ${folders})
