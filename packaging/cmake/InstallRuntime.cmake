# The libraries and Qt plugins that make the tarball portable.
set(private "${CMAKE_INSTALL_LIBDIR}/refrain")
set(programs refrain-cli)
set(plugins "")
if(REFRAIN_DESKTOP)
    list(APPEND programs refrain)
    cmake_path(ABSOLUTE_PATH QT6_INSTALL_PLUGINS BASE_DIRECTORY "${QT6_INSTALL_PREFIX}" OUTPUT_VARIABLE qtPlugins)
    foreach(plugin platforms/libqxcb.so platforms/libqoffscreen.so platforminputcontexts/libcomposeplatforminputcontextplugin.so
            imageformats/libqsvg.so iconengines/libqsvgicon.so)
        cmake_path(GET plugin PARENT_PATH kind)
        install(FILES "${qtPlugins}/${plugin}" DESTINATION "${private}/plugins/${kind}" COMPONENT runtime EXCLUDE_FROM_ALL)
        list(APPEND plugins "${qtPlugins}/${plugin}")
    endforeach()
    file(CONFIGURE OUTPUT qt.conf CONTENT "[Paths]\nPrefix=../${private}\nPlugins=plugins\n")
    install(FILES "${CMAKE_CURRENT_BINARY_DIR}/qt.conf" TYPE BIN COMPONENT runtime EXCLUDE_FROM_ALL)
endif()

set(executables "")
foreach(program IN LISTS programs)
    set_target_properties(${program} PROPERTIES INSTALL_RPATH "$ORIGIN/../${private}")
    # An RPATH, unlike a RUNPATH, also serves the libraries' own needs.
    target_link_options(${program} PRIVATE LINKER:--disable-new-dtags)
    list(APPEND executables "$<TARGET_FILE:${program}>")
endforeach()

install(CODE "
    set(executables \"${executables}\")
    set(plugins \"${plugins}\")
    set(libraryFolder \"${private}\")
    set(noticeFolder \"${CMAKE_INSTALL_DATAROOTDIR}/doc/refrain/third-party\")
    include(\"${CMAKE_CURRENT_LIST_DIR}/CopyLibraries.cmake\")"
    COMPONENT runtime EXCLUDE_FROM_ALL)
