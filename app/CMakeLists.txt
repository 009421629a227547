add_subdirectory(cli)
if(REFRAIN_DESKTOP)
    add_subdirectory(desktop)
endif()
