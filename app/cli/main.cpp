#include "app/cli/CommandLine.h"
#include "app/cli/Console.h"
#include "app/cli/Interrupt.h"

int main(int argc, char** argv) {
    using namespace refrain::cli;
    return exitStatusOf([&] {
        const Command command = parseCommandLine(argc, argv);
        const InterruptWatcher interrupts;
        command(interrupts.token());
    });
}
