#include "engine/watch/record/ArgumentJson.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <optional>

namespace umatscope {
namespace {

template <class Number>
std::optional<std::string> numberIn(std::string_view bytes) {
    Number number{};
    if (bytes.size() != sizeof(number))
        return std::nullopt;
    std::memcpy(&number, bytes.data(), bytes.size());
    const std::string text = fmt::to_string(+number);
    return std::isfinite(static_cast<double>(number)) ? text : '"' + text + '"';
}

/// Small values of 32 or 64 bits would be denormals or NaNs as floats, and so are taken for whole numbers.
std::optional<std::string> undeclaredNumberIn(std::string_view bytes) {
    if (bytes.size() <= 2)
        return bytes.size() == 1 ? numberIn<std::uint8_t>(bytes) : numberIn<std::uint16_t>(bytes);
    const auto whole = bytes.size() == 4 ? numberIn<std::int32_t>(bytes) : numberIn<std::int64_t>(bytes);
    return whole && std::abs(std::stod(*whole)) < (1 << 23) ? whole : std::nullopt;
}

std::optional<std::string> numberIn(std::string_view bytes, std::string_view type) {
    constexpr std::array<std::pair<std::string_view, std::optional<std::string> (*)(std::string_view)>, 10> readers{
        {{"int", numberIn<std::int32_t>},
         {"uint", numberIn<std::uint32_t>},
         {"float", numberIn<float>},
         {"double", numberIn<double>},
         {"char", numberIn<std::int8_t>},
         {"uchar", numberIn<std::uint8_t>},
         {"short", numberIn<std::int16_t>},
         {"ushort", numberIn<std::uint16_t>},
         {"long", numberIn<std::int64_t>},
         {"ulong", numberIn<std::uint64_t>}}};
    for (const auto& [name, read] : readers) {
        if (name == type)
            return read(bytes);
    }
    return type.empty() ? undeclaredNumberIn(bytes) : std::nullopt;
}

void appendValue(std::string& json, const PassedArgument& argument, std::string_view type) {
    using enum PassedArgument::Kind;
    const auto out = std::back_inserter(json);
    if (argument.kind == Buffer || argument.kind == Image)
        fmt::format_to(out, R"("{}":{},"bytes":{})", argument.kind == Image ? "image" : "buffer", argument.buffer,
                       argument.size);
    else if (argument.kind == Local)
        fmt::format_to(out, R"("local":{})", argument.size);
    else if (argument.kind != Scalar)
        fmt::format_to(out, R"("value":"{}")",
                       argument.kind == Unset     ? "not set"
                       : argument.kind == Sampler ? "sampler"
                                                  : "SVM pointer");
    else if (const auto number = numberIn(argument.bytes, type))
        json.append(R"("value":)").append(*number);
    else
        fmt::format_to(out, R"("hex":"{:02x}")",
                       fmt::join(std::vector<std::uint8_t>(argument.bytes.begin(), argument.bytes.end()), ""));
}

} // namespace

std::string argumentsJson(const std::vector<PassedArgument>& arguments, const std::vector<Declaration>& declarations) {
    std::string json = "[";
    for (std::size_t i = 0; i < arguments.size(); ++i) {
        json += i > 0 ? ",{" : "{";
        // A declared name has only letters, digits and underscores.
        if (!declarations.empty())
            json.append(R"("name":")").append(declarations[i].name).append(R"(",)");
        appendValue(json, arguments[i], declarations.empty() ? "" : std::string_view(declarations[i].type));
        json += '}';
    }
    return json + ']';
}

} // namespace umatscope
