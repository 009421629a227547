// What the engine throws. Every message is written for the user: it names the cause and the way out.
#pragma once

#include <stdexcept>
#include <string>
#include <system_error>

namespace refrain {

/// The file, a parameter or a choice cannot be used as given. Any other exception is a failure of the run itself.
class InputError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Thrown by work that was asked to stop and has no partial result to give.
class Stopped : public std::runtime_error {
public:
    Stopped() : std::runtime_error("Stopped.") {}
};

/// The exception's own words, unless those are the system's bare ones for a thread that it would not start.
inline std::string messageOf(const std::exception& error) {
    const auto* failure = dynamic_cast<const std::system_error*>(&error);
    return failure != nullptr && failure->code() == std::errc::resource_unavailable_try_again
               ? "The system would not start another thread: a limit on processes or memory is reached. Use fewer "
                 "threads, or close other programs."
               : error.what();
}

} // namespace refrain
