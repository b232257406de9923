#include "engine/ops/Values.h"

#include "engine/base/Overloaded.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace umatscope {

std::string valueText(const Value& value) {
    return std::visit(
        Overloaded{[](std::monostate) { return std::string(); },
                   [](double number) { return fmt::format("{}", number); },
                   [](const std::string& word) { return word; },
                   [](const WorkSize& size) { return fmt::format("{}x{}", size.x, size.y); },
                   [](const Rect& rect) { return fmt::format("{},{},{},{}", rect.x, rect.y, rect.width, rect.height); },
                   [](const SourceFile& file) { return file.path.string(); },
                   [](const NumberList& numbers) { return fmt::format("{}", fmt::join(numbers, ",")); },
                   [](const NamedImages& images) {
                       std::string text;
                       for (const auto& [name, file] : images)
                           text += fmt::format("{}{}={}", text.empty() ? "" : ",", name, file.path.string());
                       return text;
                   },
                   [](const NamedNumbers& numbers) {
                       std::string text;
                       for (const auto& [name, number] : numbers)
                           text += fmt::format("{}{}={}", text.empty() ? "" : ",", name, number);
                       return text;
                   }},
        value);
}

const Value& Values::operator[](std::string_view name) const {
    static const Value nothing;
    const auto found = m_entries.find(name);
    return found == m_entries.end() ? nothing : found->second;
}

void Values::set(std::string_view name, Value value) {
    if (isSet(value))
        m_entries.insert_or_assign(std::string(name), std::move(value));
    else
        m_entries.erase(std::string(name));
}

void Values::take(const Values& others) {
    for (const auto& [name, value] : others.m_entries)
        set(name, value);
}

} // namespace umatscope
