refrain_add_test(tst_dialects SOURCES tst_dialects.cpp LIBRARIES ZLIB::ZLIB)
refrain_add_test(tst_import SOURCES tst_import.cpp RandomFile.cpp LIBRARIES ZLIB::ZLIB)

option(REFRAIN_FUZZ "Build import-fuzzer (needs Clang with libFuzzer)" OFF)
if(REFRAIN_FUZZ)
    # The reader is compiled again, instrumented, so that the other targets stay as they are.
    file(GLOB_RECURSE readerSources CONFIGURE_DEPENDS
        "${PROJECT_SOURCE_DIR}/engine/io/*.cpp" "${PROJECT_SOURCE_DIR}/engine/series/*.cpp")
    set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
    add_executable(import-fuzzer ImportFuzzer.cpp ${readerSources})
    target_include_directories(import-fuzzer PRIVATE "${PROJECT_SOURCE_DIR}")
    target_compile_definitions(import-fuzzer PRIVATE _GLIBCXX_ASSERTIONS)
    target_compile_options(import-fuzzer PRIVATE -O1 -gline-tables-only ${sanitizers})
    target_link_options(import-fuzzer PRIVATE ${sanitizers})
    target_link_libraries(import-fuzzer PRIVATE fmt::fmt Threads::Threads ZLIB::ZLIB)
else()
    # Never built by default; it gives clang-tidy and editors the file's flags.
    add_library(import-fuzzer-source OBJECT EXCLUDE_FROM_ALL ImportFuzzer.cpp)
    target_link_libraries(import-fuzzer-source PRIVATE refrain_engine)
endif()
