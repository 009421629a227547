#include "app/mpi/Ranks.h"

#include <mpi.h>

#include <algorithm>
#include <thread>

namespace refrain::mpi {

Ranks::Ranks(int& argc, char**& argv) {
    int threading = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_SERIALIZED, &threading);
    m_allowThreads = threading >= MPI_THREAD_SERIALIZED;
    MPI_Comm_rank(MPI_COMM_WORLD, &m_own);
    MPI_Comm_size(MPI_COMM_WORLD, &m_count);
    MPI_Comm machine = MPI_COMM_NULL;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, m_own, MPI_INFO_NULL, &machine);
    MPI_Comm_rank(machine, &m_ownOnMachine);
    MPI_Comm_size(machine, &m_countOnMachine);
    MPI_Comm_free(&machine);
}

Ranks::~Ranks() {
    MPI_Finalize();
}

ProfileRequest Ranks::withOwnShare(ProfileRequest request) const {
    if (request.threads == 0 && m_countOnMachine > 1) {
        const int share = static_cast<int>(std::thread::hardware_concurrency()) / m_countOnMachine;
        request.threads = std::clamp(share, 1, kernels::cpuDevice().cores);
    }
    const kernels::Variant* named = kernels::findVariant(request.variant);
    if (!request.job.workers.empty() || request.device == DeviceChoice::Cpu ||
        (named != nullptr && named->device == kernels::DeviceKind::Cpu)) {
        return request;
    }
    const std::vector<kernels::Device>& devices = kernels::availableDevices().devices;
    const int gpus = static_cast<int>(devices.size()) - 1;
    for (int gpu = gpus > 0 ? m_ownOnMachine % gpus : 0; gpu < gpus; gpu += m_countOnMachine) {
        request.job.workers.push_back(devices[gpu].id);
    }
    return request;
}

void Ranks::abort(int status) {
    MPI_Abort(MPI_COMM_WORLD, status);
}

} // namespace refrain::mpi
