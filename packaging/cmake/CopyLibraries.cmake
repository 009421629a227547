# Runs at installation. Copies what `executables` and `plugins` load into `libraryFolder`, and their licences, where
# dpkg knows them, into `noticeFolder`. Every Linux has glibc.
file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${executables} MODULES ${plugins} RESOLVED_DEPENDENCIES_VAR libraries
    PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|mvec|dl|pthread|rt|resolv)\\.so")
file(INSTALL ${libraries} DESTINATION "${CMAKE_INSTALL_PREFIX}/${libraryFolder}" FOLLOW_SYMLINK_CHAIN)

foreach(library IN LISTS libraries)
    get_filename_component(name "${library}" NAME)
    execute_process(COMMAND dpkg-query --search "*/${name}" OUTPUT_VARIABLE owner ERROR_QUIET)
    string(REGEX MATCH "^[^:]+" package "${owner}")
    if(EXISTS "/usr/share/doc/${package}/copyright")
        file(INSTALL "/usr/share/doc/${package}/copyright" DESTINATION "${CMAKE_INSTALL_PREFIX}/${noticeFolder}"
            RENAME "${package}" TYPE FILE)
    endif()
endforeach()
