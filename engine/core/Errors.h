// What the engine throws. Every message is written for the user: it names the cause and the way out.
#pragma once

#include <stdexcept>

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

} // namespace refrain
