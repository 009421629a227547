# Language level, output folders and warnings, for every target.
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_COMPILE_WARNING_AS_ERROR ${REFRAIN_WERROR})

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

if(MSVC)
    add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:/W4;/utf-8>")
else()
    add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wpedantic;-Wshadow;-Wnon-virtual-dtor>")
    # g++ 12 reports std::string concatenation as overlapping copies (GCC bug 105329).
    add_compile_options("$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-restrict>")
endif()

if(REFRAIN_SANITIZE)
    set(sanitizing -fsanitize=${REFRAIN_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:${sanitizing};-g1;-D_GLIBCXX_ASSERTIONS>")
    add_link_options(${sanitizing})
endif()

# Code with no hot loops compiles in about half the time at -O1.
set(REFRAIN_LIGHT_LEVEL -O1 CACHE STRING "The optimisation of code with no hot loops")
function(refrain_light_optimisation target)
    if(NOT MSVC)
        target_compile_options(${target} PRIVATE "$<$<CONFIG:Release>:${REFRAIN_LIGHT_LEVEL}>")
    endif()
endfunction()
