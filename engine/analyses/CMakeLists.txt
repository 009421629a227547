# Found by pattern, so that a new analysis needs no line here.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
refrain_add_cold_sources(${sources})
