#include "engine/userkernel/source/BuildLog.h"

#include "engine/base/Text.h"

#include <regex>

namespace umatscope {

std::vector<BuildProblem> parseBuildLog(std::string_view log) {
    // The library matches by recursion, so a line that quotes a whole macro would overflow the stack.
    constexpr std::size_t longestLine = 1000;
    static const std::regex pocl(R"((error|warning): (.*?):(\d{1,9}):(\d{1,9})(?: <Spelling=.*?:\d+:\d+>)?: (.*))");
    static const std::regex clang(R"((.*?):(\d{1,9}):(\d{1,9}): (?:fatal )?(error|warning): (.*))");
    static const std::regex unplaced(R"((?:\w+ +)?(?:[Ee]rror|fatal)(?:\(s\))? *:? +(.+))");

    std::vector<BuildProblem> problems;
    const auto add = [&](const std::smatch& parts, int kind, int file) {
        const std::string name = parts[file];
        const bool isOurs =
            !name.ends_with(".h") && name != "<built-in>" && name != "<command line>" && name != "<scratch space>";
        problems.push_back({isOurs ? std::stoi(parts[file + 1]) : 0, isOurs ? std::stoi(parts[file + 2]) : 0,
                            parts[kind] == "error", parts[5]});
    };
    for (std::string& line : split(log, '\n')) {
        line.resize(std::min(line.size(), longestLine));
        if (std::smatch parts; std::regex_match(line, parts, pocl))
            add(parts, 1, 2);
        else if (std::regex_match(line, parts, clang))
            add(parts, 4, 1);
        else if (std::regex_match(line, parts, unplaced))
            problems.push_back({.message = parts[1]});
    }
    // Clang says this of every vector that is wider than the CPU's, and no kernel is the worse for it.
    std::erase_if(problems,
                  [](const BuildProblem& each) { return !each.isError && each.message.ends_with("changes the ABI"); });
    return problems;
}

} // namespace umatscope
