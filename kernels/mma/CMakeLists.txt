# Link refrain_mma to include "kernels/mma/Instructions.cuh", which the generator writes into the build folder.
if(REFRAIN_HAS_CUDA)
    add_executable(refrain-generate-mma GenerateInstructions.cpp)
    set_target_properties(refrain-generate-mma PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
    target_include_directories(refrain-generate-mma PRIVATE "${PROJECT_SOURCE_DIR}")
    target_link_libraries(refrain-generate-mma PRIVATE fmt::fmt)
    refrain_light_optimisation(refrain-generate-mma)

    set(instructions "${CMAKE_CURRENT_BINARY_DIR}/Instructions.cuh")
    add_custom_command(OUTPUT "${instructions}"
        COMMAND refrain-generate-mma "${instructions}"
        DEPENDS refrain-generate-mma
        COMMENT "Generating the tensor-core wrappers"
        VERBATIM)
    add_library(refrain_mma INTERFACE "${instructions}")
    target_include_directories(refrain_mma INTERFACE "$<$<COMPILE_LANGUAGE:CUDA>:${PROJECT_BINARY_DIR}>")
    target_link_libraries(refrain_kernels PRIVATE $<BUILD_INTERFACE:refrain_mma>)
endif()

# The hardware measurements time each of these instructions.
add_subdirectory(../hardware ../hardware)
