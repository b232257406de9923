#include "engine/watch/live/Settings.h"

#include "engine/base/Files.h"
#include "engine/base/Text.h"
#include "engine/userkernel/source/SourceText.h"

#include <fmt/format.h>

#include <charconv>

namespace umatscope {

std::optional<Setting> parseSetting(const std::string& text) {
    // A file's name can hold colons and equals signs, and a value holds neither.
    const std::size_t colon = text.rfind(':');
    const std::size_t equals = text.find('=', colon);
    if (equals == std::string::npos)
        return std::nullopt;
    Setting setting{.argument = text.substr(colon + 1, equals - colon - 1), .value = trimmed(text.substr(equals + 1))};
    const std::string target = text.substr(0, colon);
    const std::size_t lineColon = target.rfind(':');
    if (!isName(setting.argument) || !std::ranges::all_of(setting.argument, isWordCharacter) || setting.value.empty())
        return std::nullopt;
    if (lineColon == std::string::npos) {
        setting.kernel = target;
        return isName(target) && std::ranges::all_of(target, isWordCharacter) ? std::optional(setting) : std::nullopt;
    }
    setting.file = target.substr(0, lineColon);
    const char* end = target.data() + target.size();
    const bool hasLine =
        std::from_chars(target.data() + lineColon + 1, end, setting.line).ptr == end && setting.line > 0;
    return hasLine && !setting.file.empty() ? std::optional(setting) : std::nullopt;
}

std::string settingText(const Setting& setting) {
    return fmt::format("{}:{}={}",
                       setting.kernel.empty() ? fmt::format("{}:{}", setting.file, setting.line) : setting.kernel,
                       setting.argument, setting.value);
}

std::optional<std::uint32_t> lineAfterEdit(std::uint32_t line, const std::string& before, const std::string& after) {
    const std::vector<std::string> old = trimmedLines(before);
    const std::vector<std::string> now = trimmedLines(after);
    if (line == 0 || line > old.size() ||
        std::ranges::count(old, old[line - 1]) != std::ranges::count(now, old[line - 1]))
        return std::nullopt;
    auto earlier = std::count(old.begin(), old.begin() + line, old[line - 1]);
    return std::ranges::find_if(now, [&](const std::string& each) { return each == old[line - 1] && --earlier == 0; }) -
           now.begin() + 1;
}

std::vector<std::string> settingNotices(const std::vector<Setting>& settings, const Path& matches) {
    std::vector<std::string> notices;
    for (const Setting& setting : settings) {
        const std::string number = std::to_string(setting.number);
        const std::string names =
            readFile(matches / (number + ".names")).value_or(readFile(matches / (number + ".nameless")).value_or(""));
        if (const std::optional<std::string> problem = readFile(matches / (number + ".problem")))
            notices.push_back(
                fmt::format("The program got its own value in place of {}. {}", settingText(setting), *problem));
        else if (!exists(matches / number))
            notices.push_back(fmt::format("The setting {} matched no call. {}", settingText(setting),
                                          !names.empty()           ? names
                                          : setting.kernel.empty() ? "No Python code called cv2 on that line."
                                                                   : "No kernel of that name was launched."));
    }
    return notices;
}

} // namespace umatscope
