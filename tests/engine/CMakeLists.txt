foreach(part analysis export io profile series)
    add_subdirectory(${part})
endforeach()
