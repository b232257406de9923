#include "engine/watch/record/RecordParser.h"

#include "engine/base/Text.h"
#include "engine/watch/record/RecordLine.h"

#include <fmt/core.h>
#include <simdjson.h>

#include <charconv>

namespace umatscope {
namespace {

using simdjson::dom::element;
using Kind = WatchedEvent::Kind;

/// One key of a line with its value, which is read as the type that the key must have.
struct Field {
    std::string_view key;
    element value;

    template <class Type>
    Type as(const char* expected) const {
        Type result{};
        if (value.get(result) != simdjson::SUCCESS)
            throw Error(fmt::format("\"{}\" must be {}", key, expected));
        return result;
    }
    std::string_view text() const { return value.is_null() ? "" : as<std::string_view>("text"); }
    bool flag() const { return as<bool>("true or false"); }
    std::uint64_t count() const { return as<std::uint64_t>("a whole number from 0"); }
    double time() const {
        // Over 30 years, and what a float can sum.
        constexpr double longestMs = 1e12;
        const auto ms = as<double>("a number");
        if (ms < 0 || ms > longestMs)
            throw Error(fmt::format("\"{}\" must be from 0 to {}", key, longestMs));
        return ms;
    }
    template <class Enum, std::size_t Count>
    Enum among(const std::array<std::string_view, Count>& names) const {
        const auto found = std::ranges::find(names, text());
        if (found == names.end())
            throw Error(fmt::format("\"{}\" must be {}", key, listText({names.begin(), names.end()}, "or")));
        return static_cast<Enum>(found - names.begin());
    }
    std::vector<std::uint64_t> sizes() const {
        std::vector<std::uint64_t> numbers;
        if (!value.is_null()) {
            for (const element number : as<simdjson::dom::array>("a list"))
                numbers.push_back(Field{key, number}.count());
        }
        return numbers;
    }
};

/// An event while its line is read.
struct Reading {
    TextTable& texts;
    WatchedEvent event;
    double deviceStartMs = 0;
    std::string_view log;
    /// A bit for each of the keys that it has had.
    std::uint32_t seen = 0;
};

struct Key {
    std::string_view name;
    void (*read)(Reading&, const Field&);
};

/// All lines need the first five, builds the sixth too, and launches the seventh.
// clang-format off
constexpr std::array keys{
    Key{"format", [](Reading&, const Field& f) {
        if (f.count() != recordFormat)
            throw Error(fmt::format("it has format {}, and this release reads format {}", f.count(), recordFormat));
    }},
    Key{"event", [](Reading& r, const Field& f) { r.event.kind = f.among<Kind>(watchedEventNames); }},
    Key{"process", [](Reading& r, const Field& f) { r.event.process = f.count(); }},
    Key{"start_ms", [](Reading& r, const Field& f) { r.event.startMs = f.time(); }},
    Key{"ms", [](Reading& r, const Field& f) { r.event.ms = f.time(); }},
    Key{"origin", [](Reading& r, const Field& f) {
        r.event.origin = f.among<Origin>(std::array{name(Origin::Memory), name(Origin::Disk), name(Origin::Compiled)});
    }},
    Key{"kernel", [](Reading& r, const Field& f) { r.event.kernel = r.texts.idOf(f.text()); }},
    Key{"thread", [](Reading& r, const Field& f) { r.event.thread = f.count(); }},
    Key{"function", [](Reading& r, const Field& f) { r.event.function = r.texts.idOf(f.text()); }},
    Key{"call", [](Reading& r, const Field& f) { r.event.call = f.count(); }},
    Key{"device_start_ms", [](Reading& r, const Field& f) { r.deviceStartMs = f.time(); }},
    Key{"device_ms", [](Reading& r, const Field& f) { r.event.deviceMs = f.time(); }},
    Key{"reason", [](Reading& r, const Field& f) { r.event.reason = r.texts.idOf(f.text()); }},
    Key{"program", [](Reading& r, const Field& f) { r.event.program = f.count(); }},
    Key{"options", [](Reading& r, const Field& f) { r.event.options = r.texts.idOf(f.text()); }},
    Key{"local", [](Reading& r, const Field& f) { r.event.hasLocalSize = !f.value.is_null(); }},
    Key{"bytes", [](Reading& r, const Field& f) { r.event.bytes = f.count(); }},
    Key{"returns", [](Reading& r, const Field& f) { r.event.isReturn = f.flag(); }},
    Key{"binary_ms", [](Reading& r, const Field& f) { r.event.driverMs = f.time(); }},
    Key{"driver_compile_ms", [](Reading& r, const Field& f) { r.event.driverMs = f.time(); }},
    Key{"error", [](Reading& r, const Field& f) { r.event.error = r.texts.idOf(f.text()); }},
    Key{"log", [](Reading& r, const Field& f) { r.log = f.text(); }},
    Key{"unfinished", [](Reading& r, const Field& f) { r.event.isUnfinished = f.flag(); }},
    Key{"lost_calls", [](Reading& r, const Field& f) { r.event.lostCalls = f.count(); }},
};
// clang-format on

WatchedEvent eventOf(simdjson::dom::object line, TextTable& texts) {
    Reading reading{texts};
    // A later format may give the other keys other types, so it is named first.
    if (element format; line["format"].get(format) == simdjson::SUCCESS)
        keys[0].read(reading, {"format", format});
    for (const auto [name, value] : line) {
        if (const auto* key = std::ranges::find(keys, name, &Key::name); key != keys.end()) {
            key->read(reading, {name, value});
            reading.seen |= 1U << (key - keys.begin());
        }
    }
    WatchedEvent& event = reading.event;
    const auto present = static_cast<std::size_t>(std::countr_one(reading.seen));
    if (present < (event.isTransfer() ? 5 : event.kind == Kind::Build ? 6 : 7))
        throw Error(fmt::format("it has no \"{}\"", keys.at(present).name));
    event.deviceDelayMs = std::max(0.0, reading.deviceStartMs - event.startMs);
    event.log = event.hasFailed() ? texts.idOf(reading.log) : TextId::Empty;
    return event;
}

/// Four bytes of an unknown type are shown both ways.
std::string bytesText(std::string_view hex) {
    std::uint32_t reversed = 0;
    if (hex.size() != 8 || std::from_chars(hex.begin(), hex.end(), reversed, 16).ptr != hex.end())
        return "bytes " + std::string(hex);
    const std::uint32_t bits = __builtin_bswap32(reversed);
    return fmt::format("{}f or {}", std::bit_cast<float>(bits), std::bit_cast<std::int32_t>(bits));
}

Argument argumentOf(element json, std::size_t number) {
    Argument argument{std::to_string(number)};
    if (!json.is_object())
        return {argument.name, simdjson::minify(json)};
    for (const auto [key, value] : simdjson::dom::object(json)) {
        const Field field{key, value};
        if (key == "name")
            argument.name = field.text();
        else if (key == "value")
            argument.value = value.is_string() ? std::string(field.text()) : simdjson::minify(value);
        else if (key == "hex")
            argument.value = bytesText(field.text());
        else if (key == "buffer" || key == "image")
            argument.value = fmt::format("{} {}", key, field.count());
        else if (key == "bytes")
            argument.value += ", " + byteText(field.count());
        else if (key == "local")
            argument.value = "local, " + byteText(field.count());
    }
    return argument;
}

} // namespace

struct RecordParser::Json {
    simdjson::dom::parser parser;

    /// It is valid until the next call.
    simdjson::dom::object parse(std::string_view line) {
        simdjson::dom::object object;
        if (parser.parse(line.data(), line.size()).get(object) != simdjson::SUCCESS)
            throw Error("it is not a whole JSON object");
        return object;
    }
};

RecordParser::RecordParser() : m_json(std::make_unique<Json>()) {}

RecordParser::~RecordParser() = default;

void RecordParser::takeLine(std::string_view line, const Receiver& receive) {
    const std::uint64_t end = m_offset + line.size();
    if (m_offset == 0 && line.starts_with("\xEF\xBB\xBF"))
        line.remove_prefix(3);
    m_offset = end + 1;
    ++m_lines;
    if (line.find_first_not_of(" \t\r") == std::string_view::npos)
        return;
    WatchedEvent event;
    try {
        event = eventOf(m_json->parse(line), m_texts);
    } catch (const Error& error) {
        throw Error(fmt::format("line {} cannot be read: {}", m_lines, error.what()));
    }
    event.offset = end - line.size();
    event.length = line.size();
    receive(event);
}

void RecordParser::feed(std::string_view bytes, const Receiver& receive) {
    for (std::size_t end = 0; (end = bytes.find('\n')) != std::string_view::npos; bytes.remove_prefix(end + 1)) {
        if (m_partial.empty())
            takeLine(bytes.substr(0, end), receive);
        else
            takeLine(std::exchange(m_partial, {}).append(bytes.substr(0, end)), receive);
    }
    if (m_partial.append(bytes).size() > longestLine)
        throw Error(fmt::format("line {} is longer than {}", m_lines + 1, byteText(longestLine)));
}

bool RecordParser::finish(const Receiver& receive) {
    const std::string last = std::exchange(m_partial, {});
    // After a power cut a file can also end in zeros.
    const bool mayBeCut = last.starts_with('{') || (m_lines > 0 && last.starts_with('\0'));
    if (mayBeCut && m_json->parser.parse(last).error() != simdjson::SUCCESS)
        return false;
    if (!last.empty())
        takeLine(last, receive);
    return true;
}

EventDetails RecordParser::detailsOf(std::string_view line) {
    EventDetails details;
    const std::map<std::string_view, std::string*> texts{
        {"how", &details.how}, {"device", &details.device}, {"log", &details.log}, {"source", &details.source}};
    for (const auto [key, value] : m_json->parse(line)) {
        const Field field{key, value};
        if (texts.contains(key))
            *texts.at(key) = field.text();
        if (key == "global" || key == "local")
            (key == "global" ? details.global : details.local) = field.sizes();
        if (key != "arguments")
            continue;
        for (const element argument : field.as<simdjson::dom::array>("a list"))
            details.arguments.push_back(argumentOf(argument, details.arguments.size()));
    }
    return details;
}

} // namespace umatscope
