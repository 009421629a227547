foreach(part analysis export io jobs profile series tuning)
    add_subdirectory(${part})
endforeach()
