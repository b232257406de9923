#include "engine/watch/layer/Sources.h"

#include "engine/trace/BuildOptions.h"

#include <algorithm>
#include <list>
#include <map>
#include <sstream>

namespace umatscope {
namespace {

std::list<std::string> linesOf(const std::string& text) {
    std::list<std::string> lines;
    std::istringstream stream(text);
    for (std::string line; std::getline(stream, line);)
        lines.push_back(line);
    return lines;
}

/// Empty for any other line.
std::string includedBy(std::string line) {
    std::erase_if(line, [](char c) { return c == ' ' || c == '\t'; });
    constexpr std::string_view start = "#include\"";
    return line.starts_with(start.substr(0, start.size() - 1)) && line.size() > start.size()
               ? line.substr(start.size(), line.find_first_of("\">", start.size()) - start.size())
               : "";
}

} // namespace

std::string sourceOf(cl_program program) {
    const KnownProgram known = LockedObjects()->programs[program];
    return known.isFromBinary            ? ""
           : !known.joinedSource.empty() ? known.joinedSource
                                         : queriedText(driver().clGetProgramInfo, program, CL_PROGRAM_SOURCE);
}

std::string withHeaders(cl_program program, std::span<const cl_program> headers, const char* const* names) {
    std::map<std::string, std::string> unread;
    for (std::size_t i = 0; i < headers.size(); ++i)
        unread.emplace(names[i], sourceOf(headers[i]));
    std::string text;
    for (std::list lines = linesOf(queriedText(driver().clGetProgramInfo, program, CL_PROGRAM_SOURCE));
         !lines.empty();) {
        const std::string line = std::move(lines.front());
        lines.pop_front();
        const auto header = unread.find(includedBy(line));
        if (header == unread.end()) {
            text += line + '\n';
        } else if (!header->second.empty()) {
            // Other parts may hold the same header, which need not have a guard of its own.
            const std::string guard =
                "UMAT_HEADER_" + std::to_string(std::hash<std::string>()(header->second) % 1'000'000);
            text += "// The header " + header->first;
            text += "\n#ifndef " + guard;
            text += "\n#define " + guard + '\n';
            lines.splice(lines.begin(), linesOf(std::exchange(header->second, {}) + "\n#endif"));
        }
    }
    return text;
}

KnownProgram linkedFrom(std::span<const cl_program> parts) {
    std::vector<BuildOptions> options;
    for (cl_program part : parts)
        options.push_back(splitOptions(LockedObjects()->programs[part].options));
    const auto isShared = [&](const std::string& option) {
        return !option.starts_with("-D ") || std::ranges::all_of(options, [&](const BuildOptions& each) {
            return std::ranges::count(each, option) > 0;
        });
    };
    KnownProgram linked;
    for (std::size_t i = 0; i < parts.size(); ++i) {
        const std::string source = sourceOf(parts[i]);
        linked.isFromBinary = linked.isFromBinary || source.empty();
        std::string undoing;
        for (const std::string& option : options[i]) {
            const auto [name, value] = Define::of(option);
            if (!isShared(option)) {
                linked.joinedSource += "#define " + std::string(name) + ' ' +
                                       std::string(option.find('=') == std::string::npos ? "1" : value) + '\n';
                undoing += "#undef " + std::string(name) + '\n';
            } else if (linked.options.find(option + ' ') == std::string::npos) {
                linked.options += option + ' ';
            }
        }
        linked.joinedSource += source + undoing + '\n';
    }
    return linked;
}

} // namespace umatscope
