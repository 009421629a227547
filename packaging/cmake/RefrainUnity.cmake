# Compiles each target's .cpp files of one folder as one unit, so that their headers are parsed once.
# A source with the property SKIP_UNITY_BUILD_INCLUSION stays apart.

function(refrain_targets_under directory result)
    get_property(targets DIRECTORY "${directory}" PROPERTY BUILDSYSTEM_TARGETS)
    get_property(children DIRECTORY "${directory}" PROPERTY SUBDIRECTORIES)
    foreach(child IN LISTS children)
        refrain_targets_under("${child}" more)
        list(APPEND targets ${more})
    endforeach()
    set(${result} ${targets} PARENT_SCOPE)
endfunction()

# Sets `result` to the name of the source's unit, or to nothing if it must be compiled alone.
function(refrain_unit_of target source result)
    set(${result} "" PARENT_SCOPE)
    cmake_path(IS_PREFIX PROJECT_BINARY_DIR "${source}" NORMALIZE generated)
    if(generated OR NOT source MATCHES "\\.cpp$" OR NOT EXISTS "${source}")
        return()
    endif()
    foreach(property SKIP_UNITY_BUILD_INCLUSION COMPILE_DEFINITIONS COMPILE_FLAGS INCLUDE_DIRECTORIES)
        get_property(value SOURCE "${source}" TARGET_DIRECTORY ${target} PROPERTY ${property})
        if(value)
            return()
        endif()
    endforeach()
    # Highway includes such a file again for each instruction set.
    file(STRINGS "${source}" includesItself REGEX "^#include <hwy/foreach_target.h>")
    if(includesItself)
        return()
    endif()

    cmake_path(GET source PARENT_PATH folder)
    cmake_path(RELATIVE_PATH folder BASE_DIRECTORY "${PROJECT_SOURCE_DIR}")
    get_property(options SOURCE "${source}" TARGET_DIRECTORY ${target} PROPERTY COMPILE_OPTIONS)
    get_property(noPrecompiled SOURCE "${source}" TARGET_DIRECTORY ${target} PROPERTY SKIP_PRECOMPILE_HEADERS)
    string(SHA1 settings "${options}|${noPrecompiled}")
    string(SUBSTRING "${settings}" 0 6 settings)
    # Clang's static analyser enters included .cpp files only from a file with "UnifiedSource" in its name.
    string(MAKE_C_IDENTIFIER "UnifiedSource_${folder}_${settings}" unit)
    set(${result} ${unit} PARENT_SCOPE)
endfunction()

function(refrain_unify_target target)
    get_target_property(sources ${target} SOURCES)
    get_target_property(sourceDirectory ${target} SOURCE_DIR)
    get_target_property(binaryDirectory ${target} BINARY_DIR)
    set(units "")
    foreach(source IN LISTS sources)
        cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY "${sourceDirectory}" NORMALIZE)
        refrain_unit_of(${target} "${source}" unit)
        if(unit)
            list(APPEND units ${unit})
            list(APPEND members_${unit} "${source}")
        endif()
    endforeach()
    list(REMOVE_DUPLICATES units)

    foreach(unit IN LISTS units)
        list(LENGTH members_${unit} count)
        if(count EQUAL 1)
            continue()
        endif()
        # CMake leaves out sources that have options of their own, so the options move to the unit.
        list(GET members_${unit} 0 first)
        set(file "${binaryDirectory}/CMakeFiles/${target}.dir/Unity/unity_${unit}_cxx.cxx")
        if(NOT EXISTS "${file}") # Newer CMakes look for a source that has properties before they write it.
            file(WRITE "${file}" "")
        endif()
        foreach(property COMPILE_OPTIONS SKIP_PRECOMPILE_HEADERS)
            get_property(value SOURCE "${first}" TARGET_DIRECTORY ${target} PROPERTY ${property})
            if(value)
                set_property(SOURCE "${file}" TARGET_DIRECTORY ${target} PROPERTY ${property} "${value}")
                set_property(SOURCE ${members_${unit}} TARGET_DIRECTORY ${target} PROPERTY ${property})
            endif()
        endforeach()
        # g++ takes an included .cpp file for a header, where a member from an anonymous namespace is a fault.
        set_property(SOURCE "${file}" TARGET_DIRECTORY ${target}
            APPEND PROPERTY COMPILE_OPTIONS "$<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>")
        set_property(SOURCE ${members_${unit}} TARGET_DIRECTORY ${target} PROPERTY UNITY_GROUP ${unit})
        set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP
            UNITY_BUILD_CODE_BEFORE_INCLUDE "// NOLINTNEXTLINE(bugprone-suspicious-include)")
    endforeach()
endfunction()

# Test programs cannot be joined, so they share the headers that <QTest> includes. <QTest> itself depends on macros
# that differ between them.
function(refrain_share_test_headers)
    refrain_targets_under("${PROJECT_SOURCE_DIR}/tests" targets)
    find_package(Qt6 REQUIRED COMPONENTS Core) # Without the desktop program, only tests/ has found it.
    file(CONFIGURE OUTPUT TestHeaders.cpp CONTENT "")
    add_library(refrain_test_headers OBJECT "${PROJECT_BINARY_DIR}/TestHeaders.cpp")
    target_link_libraries(refrain_test_headers PRIVATE Qt6::Core)
    refrain_light_optimisation(refrain_test_headers)
    target_precompile_headers(refrain_test_headers PRIVATE
        <QAbstractItemModel> <QCborArray> <QCborMap> <QCoreApplication> <QDebug> <QJsonArray> <QJsonDocument>
        <QJsonObject> <QMetaEnum> <QThread> <filesystem> <random> <stop_token> <thread>)
    foreach(target IN LISTS targets)
        get_target_property(options ${target} COMPILE_OPTIONS)
        get_target_property(libraries ${target} LINK_LIBRARIES)
        get_target_property(sources ${target} SOURCES)
        get_target_property(own ${target} PRECOMPILE_HEADERS)
        if(libraries MATCHES "test_support" AND options MATCHES "-O1" AND NOT own AND NOT sources MATCHES "\\.cu(;|$)")
            target_precompile_headers(${target} REUSE_FROM refrain_test_headers)
            # A program whose flags do not suit compiles without it, and clang-tidy cannot read g++'s.
            target_compile_options(${target} PRIVATE -fPIC -Wno-error=invalid-pch -Wno-ignored-gch)
        endif()
    endforeach()
endfunction()

# Call this after the last target has been added.
function(refrain_unify_all_targets)
    if(REFRAIN_TESTS AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
        refrain_share_test_headers()
    endif()
    refrain_targets_under("${PROJECT_SOURCE_DIR}" targets)
    foreach(target IN LISTS targets)
        get_target_property(type ${target} TYPE)
        if(NOT type MATCHES "^(INTERFACE_LIBRARY|UTILITY)$")
            refrain_unify_target(${target})
        endif()
    endforeach()
endfunction()
