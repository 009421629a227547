foreach(part analysis export io jobs profile series tuning workbench)
    add_subdirectory(${part})
endforeach()
