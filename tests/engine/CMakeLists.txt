foreach(part forecast algorithms export io jobs longjobs profile series tuning workbench)
    add_subdirectory(${part})
endforeach()
