#include "app/cli/CommandLine.h"
#include "app/cli/Console.h"
#include "app/cli/Interrupt.h"
#include "engine/core/Errors.h"

#include <exception>
#include <new>

int main(int argc, char** argv) {
    using namespace refrain;
    using namespace refrain::cli;
    try {
        const Command command = parseCommandLine(argc, argv);
        const InterruptWatcher interrupts;
        command(interrupts.token());
        return exitDone;
    } catch (const Stopped&) {
        printNotice("Interrupted.");
        return exitInterrupted;
    } catch (const InputError& error) {
        printError(error.what());
        return exitBadInput;
    } catch (const std::bad_alloc&) {
        printError("There is not enough memory. Use a shorter series, or a computer with more memory.");
        return exitFailed;
    } catch (const std::exception& error) {
        printError(error.what());
        return exitFailed;
    }
}
