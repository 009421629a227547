#include "engine/output/FileLock.h"

#include <cerrno>

#ifdef _WIN32
#define NOMINMAX
#include <windows.h>
#else
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#endif

namespace refrain {
namespace {

/// The same for every link that leads to the target.
std::filesystem::path lockPathOf(const std::filesystem::path& target) {
    std::error_code error;
    const std::filesystem::path resolved = std::filesystem::weakly_canonical(target, error);
    const std::filesystem::path& real = error ? target : resolved;
    return (real.parent_path() / ".").concat(real.filename().native()).concat(".lock");
}

} // namespace

#ifdef _WIN32

FileLock::FileLock(const std::filesystem::path& target) : m_path(lockPathOf(target)) {
    m_file = CreateFileW(m_path.c_str(), GENERIC_READ | GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE, nullptr,
                         OPEN_ALWAYS, FILE_ATTRIBUTE_HIDDEN, nullptr);
    if (OVERLAPPED start{}; m_file != INVALID_HANDLE_VALUE) {
        LockFileEx(m_file, LOCKFILE_EXCLUSIVE_LOCK, 0, 1, 0, &start);
    }
}

FileLock::~FileLock() {
    if (OVERLAPPED start{}; m_file != INVALID_HANDLE_VALUE) {
        UnlockFileEx(m_file, 0, 1, 0, &start);
        CloseHandle(m_file);
        DeleteFileW(m_path.c_str()); // Fails while another process waits on it.
    }
}

#else

FileLock::FileLock(const std::filesystem::path& target) : m_path(lockPathOf(target)) {
    while ((m_file = open(m_path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666)) >= 0) {
        while (flock(m_file, LOCK_EX) != 0 && errno == EINTR) {
        }
        // The last holder has removed the file that was waited on, and a lock on that keeps nobody out.
        struct stat held{};
        struct stat named{};
        if (fstat(m_file, &held) != 0 || (stat(m_path.c_str(), &named) == 0 && named.st_ino == held.st_ino)) {
            return;
        }
        close(m_file);
    }
}

FileLock::~FileLock() {
    if (m_file >= 0) {
        unlink(m_path.c_str());
        close(m_file);
    }
}

#endif

} // namespace refrain
