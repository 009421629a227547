# A program written against Refrain 0.1. It is frozen: if it stops building, or prints anything but expected.txt, mend
# engine/compat and not this folder. headers.txt lists every header that 0.1 installed.
cmake_minimum_required(VERSION 3.25)
project(RefrainClient LANGUAGES CXX)

find_package(Refrain 0.1 REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)

get_target_property(folders Refrain::kernels INTERFACE_INCLUDE_DIRECTORIES)
list(GET folders 0 installed)
file(STRINGS headers.txt headers)
set(includes "")
foreach(header IN LISTS headers)
    if(NOT EXISTS "${installed}/${header}")
        message(SEND_ERROR "${header} is no longer installed.")
    elseif(header MATCHES "GpuVariant" AND NOT Refrain_HAS_CUDA) # It always needed the toolkit.
        continue()
    elseif(NOT header MATCHES "-inl\\.h$") # Those are for Highway to include, once for each instruction set.
        string(APPEND includes "#include \"${header}\"\n")
    endif()
endforeach()
file(CONFIGURE OUTPUT AllHeaders.cpp CONTENT "${includes}" @ONLY)

add_executable(client main.cpp "${CMAKE_CURRENT_BINARY_DIR}/AllHeaders.cpp")
target_link_libraries(client PRIVATE Refrain::engine fmt::fmt Eigen3::Eigen)
