#pragma once

#include "engine/base/Text.h"

#include <algorithm>
#include <set>

namespace umatscope {

/// Such as "line 3" or "lines 3, 5 and 9", with `noun` as its first word.
inline std::string linesText(const std::set<int>& lines, const std::string& noun = "line") {
    std::vector<std::string> numbers;
    std::ranges::transform(lines, std::back_inserter(numbers), [](int line) { return std::to_string(line); });
    return noun + (lines.size() > 1 ? "s " : " ") + listText(numbers, "and");
}

} // namespace umatscope
