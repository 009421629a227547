foreach(part analysis export io profile series tuning)
    add_subdirectory(${part})
endforeach()
