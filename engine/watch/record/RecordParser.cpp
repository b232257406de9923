#include "engine/watch/record/RecordParser.h"

#include "engine/base/Bytes.h"
#include "engine/base/Json.h"
#include "engine/base/Parallel.h"
#include "engine/base/Text.h"
#include "engine/watch/record/RecordLine.h"
#include "engine/watch/trials/Trial.h"

#include <fmt/format.h>

#include <charconv>

namespace umatscope {
namespace {

using Kind = Event::Kind;

/// One key of a line with its value, which is read as the type that the key must have.
struct Field {
    std::string_view key;
    const Json& value;

    const Json& require(bool isRight, const char* expected) const {
        if (!isRight)
            throw Error(fmt::format("\"{}\" must be {}", key, expected));
        return value;
    }

    std::string_view text() const {
        return value.is_null() ? std::string_view() : require(value.is_string(), "text").get_ref<const std::string&>();
    }
    bool flag() const { return require(value.is_boolean(), "true or false"); }
    std::uint64_t count() const { return require(value.is_number_unsigned(), "a whole number from 0"); }
    const Json& list() const { return require(value.is_array(), "a list"); }

    double time() const {
        // Over 30 years, and what a float can sum.
        constexpr double longestMs = 1e12;
        const double ms = require(value.is_number(), "a number");
        if (ms < 0 || ms > longestMs)
            throw Error(fmt::format("\"{}\" must be from 0 to {}", key, longestMs));
        return ms;
    }
    template <class Enum>
    Enum among(std::initializer_list<Enum> all) const {
        std::vector<std::string> names;
        for (const Enum each : all) {
            if (name(each) == text())
                return each;
        }
        std::ranges::transform(all, std::back_inserter(names), [](Enum each) { return std::string(name(each)); });
        throw Error(fmt::format("\"{}\" must be {}", key, listText(names, "or")));
    }

    std::vector<std::uint64_t> sizes() const {
        std::vector<std::uint64_t> numbers;
        if (!value.is_null()) {
            for (const Json& number : list())
                numbers.push_back(Field{key, number}.count());
        }
        return numbers;
    }
};

/// An event while its line is read.
struct ReadLine {
    Event event{.process = 0, .thread = 0};
    EventFacts facts;
    double deviceStartMs = 0;
    std::shared_ptr<EventNotes> rare;
    /// Tells its facts from all others. It is empty for a blank line.
    std::string identity;
    std::string problem;
    /// These keys hold more than a KeyPicker takes.
    bool hasValues = false;
    bool hasTrial = false;

    EventNotes& notes() { return *(rare ? rare : rare = std::make_shared<EventNotes>()); }
};

struct LineKey {
    std::string_view name;
    void (*read)(ReadLine&, const Field&);
};

/// All lines need the first five, builds the sixth too, and launches the seventh.
// clang-format off
constexpr std::array keys{
    LineKey{"format", [](ReadLine&, const Field& f) {
        if (f.count() != recordFormat)
            throw Error(fmt::format("it has format {}, and this release reads format {}", f.count(), recordFormat));
    }},
    LineKey{"event", [](ReadLine& r, const Field& f) { r.event.kind = f.among({Kind::Build, Kind::Launch, Kind::Upload, Kind::Download, Kind::Call, Kind::Trial}); }},
    LineKey{"process", [](ReadLine& r, const Field& f) { r.event.process = f.count(); }},
    LineKey{"start_ms", [](ReadLine& r, const Field& f) { r.event.startMs = f.time(); }},
    LineKey{"ms", [](ReadLine& r, const Field& f) { r.event.ms = f.time(); }},
    LineKey{"origin", [](ReadLine& r, const Field& f) {
        r.event.origin = f.among({Origin::Memory, Origin::Disk, Origin::Compiled});
    }},
    LineKey{"kernel", [](ReadLine& r, const Field& f) { r.facts.name = f.text(); }},
    LineKey{"thread", [](ReadLine& r, const Field& f) { r.event.thread = f.count(); }},
    LineKey{"function", [](ReadLine& r, const Field& f) { r.facts.function = f.text(); }},
    LineKey{"call", [](ReadLine& r, const Field& f) { r.event.call = f.count(); }},
    LineKey{"device_start_ms", [](ReadLine& r, const Field& f) { r.deviceStartMs = f.time(); }},
    LineKey{"device_ms", [](ReadLine& r, const Field& f) { r.event.deviceMs = f.time(); }},
    LineKey{"reason", [](ReadLine& r, const Field& f) { r.facts.reason = f.text(); }},
    LineKey{"program", [](ReadLine& r, const Field& f) { r.event.program = f.count(); }},
    LineKey{"options", [](ReadLine& r, const Field& f) { r.facts.options = f.text(); }},
    LineKey{"local", [](ReadLine& r, const Field& f) { r.event.hasLocalSize = !f.value.is_null(); }},
    LineKey{"bytes", [](ReadLine& r, const Field& f) { r.event.bytes = f.count(); }},
    LineKey{"returns", [](ReadLine& r, const Field& f) { r.event.isReturn = f.flag(); }},
    LineKey{"binary_ms", [](ReadLine& r, const Field& f) { r.event.driverMs = f.time(); }},
    LineKey{"driver_compile_ms", [](ReadLine& r, const Field& f) { r.event.driverMs = f.time(); }},
    LineKey{"error", [](ReadLine& r, const Field& f) { r.facts.error = f.text(); }},
    LineKey{"log", [](ReadLine& r, const Field& f) { r.facts.log = f.text(); }},
    LineKey{"unfinished", [](ReadLine& r, const Field& f) { r.event.isUnfinished = f.flag(); }},
    LineKey{"lost_calls", [](ReadLine& r, const Field& f) { r.event.lostCalls = f.count(); }},
    LineKey{"file", [](ReadLine& r, const Field& f) { r.facts.file = f.text(); }},
    LineKey{"line", [](ReadLine& r, const Field& f) { r.facts.line = f.value.is_null() ? 0 : f.count(); }},
    LineKey{"caller", [](ReadLine& r, const Field& f) { r.facts.caller = f.text(); }},
    LineKey{"buffer", [](ReadLine& r, const Field& f) { r.event.buffers[0] = f.count(); }},
    LineKey{"from_download", [](ReadLine& r, const Field& f) { r.event.isFromDownload = f.flag(); }},
    LineKey{"in_place", [](ReadLine& r, const Field& f) { r.event.overwritesItsSource = f.flag(); }},
    LineKey{"code", [](ReadLine& r, const Field& f) { r.notes().code = f.text(); }},
    LineKey{"no_opencl", [](ReadLine& r, const Field& f) { r.notes().whyOpenClIsUnused = f.text(); }},
    LineKey{"wait_start_ms", [](ReadLine& r, const Field& f) { r.notes().waitStartMs = f.time(); }},
    LineKey{"wait_ms", [](ReadLine& r, const Field& f) { r.notes().waitMs = f.time(); }},
    LineKey{"new_queue_ms", [](ReadLine& r, const Field& f) { r.notes().newQueueMs = f.time(); }},
    LineKey{"held_queues", [](ReadLine& r, const Field& f) { r.notes().heldQueues = f.count(); }},
    LineKey{"held_programs", [](ReadLine& r, const Field& f) { r.notes().heldPrograms = f.count(); }},
    LineKey{"held_buffers", [](ReadLine& r, const Field& f) { r.notes().heldBuffers = f.count(); }},
    LineKey{"held_bytes", [](ReadLine& r, const Field& f) { r.notes().heldBytes = f.count(); }},
    LineKey{"changed", [](ReadLine& r, const Field& f) { r.event.hostChange = f.flag() ? HostChange::Changed : HostChange::Unchanged; }},
    LineKey{"values", [](ReadLine& r, const Field& f) { r.hasValues = !f.require(f.value.is_object(), "an object").is_null(); }},
    // 0.3.0 has noted a comparison on the line of its call.
    LineKey{"mat_ms", [](ReadLine& r, const Field& f) { r.hasTrial = f.time() >= 0; }},
};
// clang-format on

/// Picks the values of `keys` from a line, and builds nothing of the rest, which is most of it.
class KeyPicker {
public:
    std::array<std::optional<Json>, keys.size()> values;

    /// It gets what lies deeper in the line: its buffers, its dimensions, and whether a UMat is among its shapes.
    explicit KeyPicker(Event& event) : m_event(event) {}

    // NOLINTBEGIN(readability-identifier-naming): the library calls these.
    bool null() { return take(nullptr); }
    bool boolean(bool value) { return take(value); }
    bool number_integer(std::int64_t value) { return take(value); }
    bool number_unsigned(std::uint64_t value) {
        if (auto* const free = std::ranges::find(m_event.buffers, 0);
            std::exchange(m_isAtBuffer, false) && free != m_event.buffers.end())
            *free = value;
        if (m_depth == 2 && m_isInGlobal) {
            m_event.dimensions += value > 1 ? 1 : 0;
            m_event.sizes = m_event.sizes * 65599 + value;
        }
        return take(value);
    }
    bool number_float(double value, const std::string& /*text*/) { return take(value); }
    bool string(const std::string& value) {
        if (m_depth == 2 && value.starts_with("UMat")) {
            m_event.takesUMat = true;
            m_event.sizes = m_event.sizes * 65599 + std::hash<std::string>()(value);
        }
        return take(value);
    }
    bool binary(const Json::binary_t& /*value*/) { return false; }
    bool start_object(std::size_t /*size*/) { return m_depth++ == 0 || take(Json::value_t::object); }
    bool start_array(std::size_t /*size*/) { return m_depth++ > 0 && take(Json::value_t::array); }
    bool end_object() { return m_depth-- > 0; }
    bool end_array() { return m_depth-- > 0; }
    bool parse_error(std::size_t /*place*/, const std::string& /*token*/, const Json::exception& /*error*/) {
        return false;
    }
    // NOLINTEND(readability-identifier-naming)

    bool key(const std::string& name) {
        const std::string_view key = name;
        m_isInGlobal = m_depth == 1 && key == "global";
        m_isAtBuffer = m_depth == 3 && (key == "buffer" || key == "image");
        m_wanted = m_depth == 1 ? std::ranges::find(keys, key, &LineKey::name) - keys.begin() : keys.size();
        return true;
    }

private:
    bool take(const auto& value) {
        if (m_wanted < keys.size())
            values.at(std::exchange(m_wanted, keys.size())).emplace(value);
        return m_depth > 0;
    }

    Event& m_event;
    bool m_isInGlobal = false;
    bool m_isAtBuffer = false;
    int m_depth = 0;
    std::size_t m_wanted = keys.size();
};

constexpr const char* notAnObject = "it is not a whole JSON object";

std::vector<std::string> shapesIn(const Json& line) {
    std::vector<std::string> shapes;
    if (const auto found = line.find("shapes"); found != line.end()) {
        for (const Json& shape : Field{"shapes", *found}.list())
            shapes.emplace_back(Field{"shapes", shape}.text());
    }
    return shapes;
}

void readRareParts(std::string_view text, ReadLine& line) {
    const Json json = Json::parse(text);
    if (line.hasTrial)
        line.notes().trial = std::make_shared<ProgramTrial>(ProgramTrial::of(json));
    if (!line.hasValues)
        return;
    if (std::ranges::any_of(json["values"], [](const Json& value) {
            return value.is_structured() && std::ranges::any_of(value, &Json::is_structured);
        }))
        throw Error("\"values\" must hold numbers and lists of numbers");
    line.notes().values = jsonText(json["values"]);
    line.notes().shapes = shapesIn(json);
}

void readLine(std::string_view text, ReadLine& line) {
    KeyPicker picker(line.event);
    if (!Json::sax_parse(text, &picker))
        throw Error(notAnObject);
    // The format comes first, since a later one may give the other keys other types.
    for (std::size_t i = 0; i < keys.size(); ++i) {
        if (const std::optional<Json>& value = picker.values.at(i))
            keys.at(i).read(line, {keys.at(i).name, *value});
        else if (i < (line.event.kind == Kind::Launch ? 7 : line.event.kind == Kind::Build ? 6 : 5))
            throw Error(fmt::format("it has no \"{}\"", keys.at(i).name));
    }
    line.hasTrial = line.hasTrial || line.event.kind == Kind::Trial;
    if (line.hasTrial || line.hasValues)
        readRareParts(text, line);
    line.event.deviceDelayMs = std::max(0.0, line.deviceStartMs - line.event.startMs);
    line.event.notes = std::move(line.rare);
    EventFacts& facts = line.facts;
    if (line.event.kind == Kind::Call)
        facts.name = facts.function;
    if (facts.error.empty())
        facts.log.clear();
    ByteWriter identity;
    identity.reserve(256);
    line.identity = identity(line.event.kind, line.event.origin, facts.name, facts.function, facts.options,
                             facts.reason, facts.error, facts.log, facts.file, facts.line, facts.caller)
                        .bytes();
}

/// Four bytes of an unknown type are shown both ways.
std::string bytesText(std::string_view hex) {
    std::uint32_t reversed = 0;
    if (hex.size() != 8 || std::from_chars(hex.begin(), hex.end(), reversed, 16).ptr != hex.end())
        return "bytes " + std::string(hex);
    const std::uint32_t bits = __builtin_bswap32(reversed);
    return fmt::format("{}f or {}", std::bit_cast<float>(bits), std::bit_cast<std::int32_t>(bits));
}

Argument argumentOf(const Json& json, std::size_t number) {
    Argument argument{std::to_string(number)};
    if (!json.is_object())
        return {argument.name, json.dump()};
    for (const auto& [key, value] : json.items()) {
        const Field field{key, value};
        if (key == "name")
            argument.name = field.text();
        else if (key == "value")
            argument.value = value.is_string() ? std::string(field.text()) : value.dump();
        else if (key == "hex")
            argument.value = bytesText(field.text());
        else if (key == "buffer" || key == "image")
            argument.value.insert(0, fmt::format("{} {}", key, field.count()));
        else if (key == "bytes")
            argument.value += ", " + byteText(field.count());
        else if (key == "local")
            argument.value = "local, " + byteText(field.count());
    }
    return argument;
}

} // namespace

/// Parsing takes most of the time, so all cores share it.
void RecordParser::takeLines(std::span<const std::string_view> lines, const Receiver& receive) {
    constexpr std::size_t workOfALine = 20'000;
    std::vector<ReadLine> read(lines.size());
    inBands(static_cast<int>(lines.size()), workOfALine, [&](int first, int end) {
        for (int i = first; i < end; ++i) {
            try {
                if (lines[i].find_first_not_of(" \t\r") != std::string_view::npos)
                    readLine(lines[i], read[i]);
            } catch (const Error& error) {
                read[i].problem = error.what();
            }
        }
    });
    for (std::size_t i = 0; i < lines.size(); ++i) {
        ReadLine& line = read[i];
        line.event.offset = std::exchange(m_offset, m_offset + lines[i].size() + 1);
        line.event.length = lines[i].size();
        ++m_lines;
        if (!line.problem.empty())
            throw Error(fmt::format("line {} cannot be read: {}", m_lines, line.problem));
        if (line.identity.empty())
            continue;
        std::shared_ptr<const EventFacts>& facts = m_facts[line.identity];
        if (!facts)
            facts = std::make_shared<EventFacts>(std::move(line.facts));
        line.event.facts = facts;
        receive(line.event);
    }
}

void RecordParser::feed(std::string_view bytes, const Receiver& receive) {
    std::string first;
    std::vector<std::string_view> lines;
    for (std::size_t end = 0; (end = bytes.find('\n')) != std::string_view::npos; bytes.remove_prefix(end + 1))
        lines.push_back(lines.empty() ? (first = std::exchange(m_partial, {}).append(bytes.substr(0, end)))
                                      : bytes.substr(0, end));
    takeLines(lines, receive);
    if (m_partial.append(bytes).size() > longestLine)
        throw Error(fmt::format("line {} is longer than {}", m_lines + 1, byteText(longestLine)));
}

bool RecordParser::finish(const Receiver& receive) {
    const std::string last = std::exchange(m_partial, {});
    // After a power cut a file can also end in zeros.
    const bool mayBeCut = last.starts_with('{') || (m_lines > 0 && last.starts_with('\0'));
    if (mayBeCut && (last.ends_with('\0') || !Json::accept(last)))
        return false;
    if (!last.empty())
        takeLines(std::array{std::string_view(last)}, receive);
    return true;
}

EventDetails RecordParser::detailsOf(std::string_view line) {
    EventDetails details;
    const std::map<std::string_view, std::string*> texts{
        {"how", &details.how}, {"device", &details.device}, {"log", &details.log}, {"source", &details.source}};
    const Json json = Json::parse(line, nullptr, false);
    if (!json.is_object())
        throw Error(notAnObject);
    details.shapes = shapesIn(json);
    for (const auto& [key, value] : json.items()) {
        const Field field{key, value};
        if (texts.contains(key))
            *texts.at(key) = field.text();
        if (key == "global" || key == "local")
            (key == "global" ? details.global : details.local) = field.sizes();
        if (key != "arguments")
            continue;
        for (const Json& argument : field.list())
            details.arguments.push_back(argumentOf(argument, details.arguments.size()));
    }
    return details;
}

} // namespace umatscope
