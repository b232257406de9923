#include "engine/userkernel/source/Directives.h"

#include "engine/base/Text.h"
#include "engine/platform/Error.h"
#include "engine/userkernel/source/ScalarType.h"
#include "engine/userkernel/source/SourceText.h"

#include <CL/opencl.hpp>
#include <fmt/format.h>

#include <span>

namespace umatscope {
namespace {

/// Thrown within a directive. Its reader adds the line and the form.
struct Wrong {
    std::string cause;
};

void require(bool holds, std::string cause) {
    if (!holds)
        throw Wrong{std::move(cause)};
}

/// A directive in its parts: the words before any "=", and the text after it.
struct Line {
    int number = 0;
    std::vector<std::string> words;
    std::string value;
    const BuildOptions* captured = nullptr;

    std::string name() const {
        require(words.size() > 2, "something is missing");
        require(std::ranges::all_of(words[1], isWordCharacter), '"' + words[1] + "\" is no name");
        return words[1];
    }
    /// The words from that one on, without the spaces between them.
    std::string from(std::size_t word) const {
        return join({words.begin() + static_cast<std::ptrdiff_t>(std::min(word, words.size())), words.end()}, "");
    }
};

double numberIn(const std::string& text, const Numbers& domain = {}) {
    const Value value = parseValue(domain, text);
    require(isSet(value), fmt::format("\"{}\" is not {}", join(split(text, ' '), " "), expectation(domain)));
    return std::get<double>(value);
}

const Numbers wholeNumbers{.range = {-1'000'000, 1'000'000}, .step = 1};

Range rangeIn(const std::string& text, const Numbers& domain = {}) {
    const std::size_t dots = text.find("..");
    require(dots != std::string::npos, "a range needs two dots");
    const Range range{numberIn(text.substr(0, dots), domain), numberIn(text.substr(dots + 2), domain)};
    require(range.lowest < range.highest, "a range must rise");
    return range;
}

void add(Directives& directives, Parameter parameter, const Line& line) {
    require(std::ranges::count(directives.parameters, parameter.name, &Parameter::name) == 0,
            parameter.name + " is declared twice");
    parameter.title = parameter.name;
    parameter.help = fmt::format("Line {} of the kernel declares it.", line.number);
    if (!line.value.empty()) {
        parameter.standard = numberIn(line.value, std::get<Numbers>(parameter.domain));
        directives.withDefault.insert(parameter.name);
    }
    const double standard = std::get<double>(parameter.standard);
    require(parameter.role != Role::Argument ||
                (standard >= parameter.slider.lowest && standard <= parameter.slider.highest),
            "its default lies outside its range");
    directives.parameters.push_back(std::move(parameter));
}

void readSlider(Directives& directives, const Line& line) {
    const std::string name = line.name();
    const Range range = rangeIn(line.from(2));
    add(directives, {.name = name, .standard = std::clamp(1.0, range.lowest, range.highest), .slider = range}, line);
}

void readDefine(Directives& directives, const Line& line) {
    constexpr int mostTuned = 64;
    Parameter define{.name = line.name(), .role = Role::BuildOption, .isTunable = line.words[0] == "tune"};
    Numbers values{.step = 1};
    if (line.from(2).find("..") != std::string::npos) {
        define.slider = values.range = rangeIn(line.from(2), wholeNumbers);
        define.sliderStep = 1;
    } else {
        for (const std::string& each : split(join({line.words.begin() + 2, line.words.end()}, ","), ','))
            values.among.push_back(static_cast<int>(numberIn(each, wholeNumbers)));
        require(!values.among.empty(), "it has no values");
    }
    require(!define.isTunable || std::max<double>(std::ssize(values.among),
                                                  define.slider.highest - define.slider.lowest + 1) <= mostTuned,
            fmt::format("at most {} values can be tuned", mostTuned));
    define.standard = values.among.empty() ? values.range.lowest : values.among.front();
    if (const Value known = parseValue(values, definedValue(define.name, *line.captured).value_or("")); isSet(known))
        define.standard = known;
    define.domain = values;
    add(directives, define, line);
}

void readTable(Directives& directives, const Line& line) {
    const std::string name = line.name();
    const std::string form = line.from(2);
    const std::size_t bracket = form.find('[');
    KernelTable table{name, form.substr(0, bracket)};
    const ScalarType* type = ScalarType::find(table.type);
    require(type != nullptr, '"' + table.type + "\" is no scalar type");
    require(bracket != std::string::npos && form.ends_with(']') && !line.value.empty(), "something is missing");
    require(std::ranges::count(directives.tables, name, &KernelTable::name) == 0, name + " is declared twice");
    table.count = static_cast<std::size_t>(
        numberIn(form.substr(bracket + 1, form.size() - bracket - 2), {.range = {1, 1 << 20}, .step = 1}));

    const Tokens words = tokensOf(line.value);
    std::string inputs;
    for (const Parameter& parameter : directives.parameters) {
        if (parameter.role == Role::Argument && std::ranges::count(words, parameter.name) > 0)
            inputs += ", float " + table.inputs.emplace_back(parameter.name);
    }
    const bool isList = !words.empty() && words.front() == "{";
    const auto listed = static_cast<std::size_t>(std::ranges::count(words, ",")) + 1;
    require(!isList || listed == table.count, fmt::format("it lists {} values for {} places", listed, table.count));
    const std::string entry = isList
                                  ? fmt::format("const {} umat_list[] =\n#line {}\n{}\n; umat_table[i] = umat_list[i];",
                                                table.type, line.number, line.value)
                                  : fmt::format("umat_table[i] = convert_{}{}(\n#line {}\n{}\n);", table.type,
                                                type->isWhole ? "_sat_rte" : "", line.number, line.value);
    directives.tableSource += fmt::format(
        "\n__kernel void {}(__global {}* umat_table{}) {{ const int i = get_global_id(0); if (i >= {}) return; {} }}\n",
        table.kernel(), table.type, inputs, table.count, entry);
    directives.tables.push_back(table);
}

void readBuffer(Directives& directives, const Line& line) {
    const std::string name = line.name();
    const std::string form = line.from(2);
    const std::size_t bracket = form.find('[');
    require(bracket != std::string::npos && form.ends_with(']'), "something is missing");
    const KernelBuffer buffer{form.substr(0, bracket), form.substr(bracket + 1, form.size() - bracket - 2)};
    require(ValueType::of(buffer.type).scalar != nullptr, '"' + buffer.type + "\" is no type of numbers");
    require(directives.buffers.emplace(name, buffer).second, name + " is declared twice");
}

void readSampler(Directives& directives, const Line& line) {
    static const std::map<std::string, std::pair<std::uint32_t SamplerMode::*, std::uint32_t>> settings{
        {"nearest", {&SamplerMode::filter, CL_FILTER_NEAREST}},
        {"linear", {&SamplerMode::filter, CL_FILTER_LINEAR}},
        {"edge", {&SamplerMode::addressing, CL_ADDRESS_CLAMP_TO_EDGE}},
        {"zero", {&SamplerMode::addressing, CL_ADDRESS_CLAMP}},
        {"repeat", {&SamplerMode::addressing, CL_ADDRESS_REPEAT}},
        {"mirror", {&SamplerMode::addressing, CL_ADDRESS_MIRRORED_REPEAT}},
        {"normalised", {&SamplerMode::isNormalised, CL_TRUE}},
        {"normalized", {&SamplerMode::isNormalised, CL_TRUE}}};
    SamplerMode& mode = directives.samplers[line.name()] = plainSampler();
    for (const std::string& word : std::span(line.words).subspan(2)) {
        require(settings.contains(word),
                '"' + word + "\" is not nearest, linear, edge, zero, repeat, mirror or normalised");
        mode.*settings.at(word).first = settings.at(word).second;
    }
    require(mode.isNormalised != 0 ||
                (mode.addressing != CL_ADDRESS_REPEAT && mode.addressing != CL_ADDRESS_MIRRORED_REPEAT),
            "repeat and mirror need normalised coordinates");
}

/// Gives NaN for anything but whole numbers and defines, joined by + - * / and brackets.
class Arithmetic {
public:
    Arithmetic(std::string_view text, const BuildOptions& options) : m_words(tokensOf(text)), m_options(options) {}

    double value() {
        constexpr std::size_t mostWords = 100;
        const double result = m_words.size() <= mostWords ? sum() : NAN;
        return m_next == m_words.size() ? result : NAN;
    }

private:
    bool take(std::string_view word) {
        const bool isNext = m_next < m_words.size() && m_words[m_next] == word;
        m_next += isNext ? 1 : 0;
        return isNext;
    }

    // NOLINTBEGIN(misc-no-recursion)
    double sum() {
        for (double result = product();;) {
            if (take("+"))
                result += product();
            else if (take("-"))
                result -= product();
            else
                return result;
        }
    }
    double product() {
        for (double result = factor();;) {
            if (take("*"))
                result *= factor();
            else if (take("/"))
                result = std::trunc(result / factor());
            else
                return result;
        }
    }
    double factor() {
        if (take("(")) {
            const double result = sum();
            return take(")") ? result : NAN;
        }
        const std::string_view word = m_next < m_words.size() ? m_words[m_next++] : "";
        return umatscope::numberIn(definedValue(word, m_options).value_or(word)).value_or(NAN);
    }
    // NOLINTEND(misc-no-recursion)

    Tokens m_words;
    const BuildOptions& m_options;
    std::size_t m_next = 0;
};

void readResult(Directives& directives, const Line& line) {
    require(line.words.size() > 1, "something is missing");
    for (const std::string& word : std::span(line.words).subspan(1)) {
        const auto* depth = std::ranges::find(allDepths, lowered(word), [](Depth each) { return name(each); });
        if (depth != allDepths.end())
            directives.depth = *depth;
        else if (word.find("..") != std::string::npos)
            directives.range = rangeIn(word);
        else if (word == "1" || word == "3")
            directives.channels = std::stoi(word);
        else
            throw Wrong{'"' + word +
                        "\" is no depth (u8, s8, u16, s16, s32, f32, f64), channel count (1 or 3) or range"};
    }
}

void readSize(Directives& directives, const Line& line) {
    require(line.words.size() == 3, "it takes two numbers, or names of defines");
    (line.words[0] == "local" ? directives.local : directives.item) = std::vector{line.words[1], line.words[2]};
}

struct Kind {
    std::string_view word;
    void (*read)(Directives&, const Line&);
    std::string_view form;
};

/// In the order in which they are read, since a table uses sliders.
constexpr std::array kinds{
    Kind{"slider", readSlider, "gain 0..8 = 1.5"},
    Kind{"define", readDefine, "RADIUS 1..8 = 2"},
    Kind{"tune", readDefine, "TILE 8, 16, 32 = 16"},
    Kind{"table", readTable, "lut uchar[256] = 255 - i"},
    Kind{"buffer", readBuffer, "counts int[256]"},
    Kind{"sampler", readSampler, "smooth linear edge"},
    Kind{"result", readResult, "f32 1 0..1"},
    Kind{"local", readSize, "16 16"},
    Kind{"item", readSize, "4 1"},
};

std::vector<Line> linesIn(std::string_view source) {
    std::vector<Line> lines;
    for (int number = 1; !source.empty(); ++number) {
        std::string_view text = source.substr(0, source.find('\n'));
        source.remove_prefix(std::min(source.size(), text.size() + 1));
        const auto skip = [&](std::string_view word) {
            text.remove_prefix(std::min(text.size(), text.find_first_not_of(" \t")));
            const bool isThere = text.starts_with(word);
            text.remove_prefix(isThere ? word.size() : 0);
            return isThere;
        };
        if (!skip("//") || !skip("umat:"))
            continue;
        std::string body(text.substr(0, text.find("//")));
        std::ranges::replace(body, '\t', ' ');
        const std::size_t equals = std::min(body.find('='), body.size());
        lines.push_back({number, split(body.substr(0, equals), ' '), body.substr(std::min(equals + 1, body.size()))});
    }
    return lines;
}

/// It reads like a line of a build log, so that the editor marks it.
Error errorIn(const Line& line, const std::string& text) {
    return Error(fmt::format("line {} of the kernel: {}", line.number, text),
                 {.buildLog = fmt::format("umat:{}:1: error: {}", line.number, text)});
}

} // namespace

std::size_t KernelBuffer::entries(const BuildOptions& options) const {
    const double number = Arithmetic(count, options).value();
    if (!accepts(Numbers{.range = {1, mostEntries}, .step = 1}, number))
        throw Error(fmt::format(
            "\"umat: buffer\" takes from 1 to {} entries, counted in whole numbers and declared defines, and not {}",
            mostEntries, count));
    return static_cast<std::size_t>(number);
}

SamplerMode plainSampler() {
    return {CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST};
}

Directives Directives::of(std::string_view source, const BuildOptions& captured) {
    std::vector<Line> lines = linesIn(source);
    for (Line& line : lines) {
        line.captured = &captured;
        if (line.words.empty() || std::ranges::count(kinds, line.words[0], &Kind::word) == 0)
            throw errorIn(line, "\"umat:\" takes slider, define, tune, table, buffer, sampler, result, local or item");
    }
    Directives directives;
    for (const Kind& kind : kinds) {
        for (const Line& line : lines) {
            try {
                if (line.words[0] == kind.word)
                    kind.read(directives, line);
            } catch (const Wrong& wrong) {
                throw errorIn(line, fmt::format("{}. This works: // umat: {} {}", wrong.cause, kind.word, kind.form));
            }
        }
    }
    return directives;
}

} // namespace umatscope
