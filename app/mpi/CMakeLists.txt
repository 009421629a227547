add_executable(refrain-mpi Channel.cpp Ranks.cpp RemoteDispatcher.cpp main.cpp)
target_link_libraries(refrain-mpi PRIVATE refrain_commands fmt::fmt MPI::MPI_CXX)
refrain_light_optimisation(refrain-mpi)
