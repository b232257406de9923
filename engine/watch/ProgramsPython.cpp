#include "engine/watch/ProgramsPython.h"

#include "engine/base/Files.h"
#include "engine/base/Text.h"

#include <span>

namespace umatscope {

Spawn spawnOfProgramsPython(const WatchFolder& folder, const Path& kept, std::uint32_t process, const char* script) {
    // The file has the path of the interpreter and then its environment, each entry ended by a zero.
    const std::vector<std::string> entries =
        split(readFile(kept / (std::to_string(process) + ".python")).value_or(""), '\0');
    if (entries.empty())
        throw Error("the program's Python is unknown");
    Spawn spawn{.command = {entries.front(), "-B", (folder.path() / "python" / script).string(), kept.string()}};
    for (const std::string& entry : std::span(entries).subspan(1))
        spawn.environment[entry.substr(0, entry.find('='))] = entry.substr(entry.find('=') + 1);
    return spawn;
}

} // namespace umatscope
