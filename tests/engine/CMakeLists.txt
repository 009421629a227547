foreach(part forecast analysis export io jobs profile series tuning workbench)
    add_subdirectory(${part})
endforeach()
