#include "tests/watched/Child.h"

#include <sys/wait.h>
#include <unistd.h>

void sampleInChild(void (*forked)()) {
    const pid_t child = fork();
    if (child == 0) {
        if (forked != nullptr)
            forked();
        else
            execl("/proc/self/exe", "watched", "sample", nullptr);
        _exit(0);
    }
    waitpid(child, nullptr, 0);
}
