cmake_minimum_required(VERSION 3.25)
project(RefrainExample LANGUAGES CXX)

if(NOT TARGET Refrain::engine)
    find_package(Refrain 0.1 REQUIRED)
endif()
add_executable(refrain-example main.cpp)
target_link_libraries(refrain-example PRIVATE Refrain::engine)
