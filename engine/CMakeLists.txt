find_package(nlohmann_json 3 REQUIRED)

add_library(refrain_engine STATIC core/Paths.cpp jobs/Job.cpp)
target_link_libraries(refrain_engine
    PUBLIC refrain_kernels Threads::Threads
    PRIVATE fmt::fmt $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
add_library(Refrain::engine ALIAS refrain_engine)

foreach(part analysis batch checkpoint export io profile samples series tuning anomalies forecast questions project)
    add_subdirectory(${part})
endforeach()
