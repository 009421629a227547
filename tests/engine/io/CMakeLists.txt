refrain_add_test(tst_dialects SOURCES tst_dialects.cpp LIBRARIES ZLIB::ZLIB)
refrain_add_test(tst_import SOURCES tst_import.cpp RandomFile.cpp LIBRARIES ZLIB::ZLIB)
refrain_add_test(tst_formats SOURCES tst_formats.cpp WrittenForms.cpp LIBRARIES ZLIB::ZLIB)

if(REFRAIN_FUZZ)
    target_compile_options(refrain_engine PRIVATE -fsanitize=fuzzer-no-link)
    add_executable(import-fuzzer ImportFuzzer.cpp)
    target_link_options(import-fuzzer PRIVATE -fsanitize=fuzzer)
else()
    # Never built by default; it gives clang-tidy and editors the file's flags.
    add_library(import-fuzzer OBJECT EXCLUDE_FROM_ALL ImportFuzzer.cpp)
endif()
target_link_libraries(import-fuzzer PRIVATE refrain_engine ZLIB::ZLIB)
