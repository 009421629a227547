add_library(refrain_engine STATIC core/Paths.cpp core/Job.cpp core/Words.cpp)
target_link_libraries(refrain_engine
    PUBLIC refrain_kernels Threads::Threads
    PRIVATE $<BUILD_INTERFACE:Eigen3::Eigen> fmt::fmt ZLIB::ZLIB $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
add_library(Refrain::engine ALIAS refrain_engine)

# For sources with no hot loops, as refrain_light_optimisation() is for a target.
function(refrain_add_cold_sources)
    target_sources(refrain_engine PRIVATE ${ARGN})
    if(NOT MSVC)
        set_source_files_properties(${ARGN} TARGET_DIRECTORY refrain_engine
            PROPERTIES COMPILE_OPTIONS "$<$<CONFIG:Release>:${REFRAIN_LIGHT_LEVEL}>")
    endif()
endfunction()

# Adds every .cpp file of these folders. HOT ones are optimised fully.
function(refrain_add_folders)
    cmake_parse_arguments(PARSE_ARGV 0 arg "" "" "HOT;COLD")
    foreach(kind HOT COLD)
        list(TRANSFORM arg_${kind} APPEND /*.cpp)
        if(arg_${kind})
            file(GLOB ${kind} CONFIGURE_DEPENDS ${arg_${kind}})
        endif()
    endforeach()
    target_sources(refrain_engine PRIVATE ${HOT})
    refrain_add_cold_sources(${COLD})
endfunction()

# A folder includes only those before it, which tst_layers checks. Two have a part on a floor of its own: preparing
# reads text, and a profile's plan looks into the tuning cache.
set_property(TARGET refrain_engine PROPERTY REFRAIN_LAYERS
    core stats series io series/prepare tuning/cache profile tuning study analyses project export batch live)

refrain_add_folders(HOT stats series series/samples profile profile/search analyses/* COLD tuning/cache study analyses project batch)
if(NOT REFRAIN_ARRAYS_ONLY)
    refrain_add_folders(HOT live COLD series/prepare)
endif()
foreach(folder export io profile tuning)
    add_subdirectory(${folder})
endforeach()
