// Stands in for the command "env NAME=value... PROGRAM ARGUMENT...", which the tests use and Windows lacks.

#include "engine/platform/Process.h"
#include "engine/platform/System.h"

#include <thread>

int main(int argc, char** argv) {
    using namespace umatscope;
    Spawn spawn{prepareProcess(argc, argv)};
    std::vector<std::string>& words = spawn.command;
    for (words.erase(words.begin()); words.at(0).find('=') != std::string::npos; words.erase(words.begin()))
        spawn.environment[words[0].substr(0, words[0].find('='))] = words[0].substr(words[0].find('=') + 1);
    ChildProcess program(spawn);
    while (!program.poll())
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
    return program.poll()->status;
}
