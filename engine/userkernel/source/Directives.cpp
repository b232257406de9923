#include "engine/userkernel/source/Directives.h"

#include "engine/base/Text.h"
#include "engine/platform/Error.h"
#include "engine/userkernel/source/DirectiveLines.h"
#include "engine/userkernel/source/Formula.h"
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

/// A line with all that its reader needs.
struct Line : DirectiveLine {
    const BuildOptions* captured = nullptr;
    const Tokens* source = nullptr;
    /// Those of the kernels that it holds for.
    std::vector<KernelDirectives*> holdsFor;

    std::string name() const {
        require(words.size() > 2, "something is missing");
        require(std::ranges::all_of(words[1], isWordCharacter), '"' + words[1] + "\" is no name");
        return words[1];
    }
    /// The words from that one on.
    std::string from(std::size_t word, std::string_view between = "") const {
        return join({words.begin() + static_cast<std::ptrdiff_t>(std::min(word, words.size())), words.end()}, between);
    }
};

double numberWithin(const std::string& text, const Numbers& domain = {}) {
    const Value value = parseValue(domain, text);
    require(isSet(value), fmt::format("\"{}\" is not {}", join(split(text, ' '), " "), expectation(domain)));
    return std::get<double>(value);
}

const Numbers wholeNumbers{.range = {-1'000'000, 1'000'000}, .step = 1};

Range rangeIn(const std::string& text, const Numbers& domain = {}) {
    const std::size_t dots = text.find("..");
    require(dots != std::string::npos, "a range needs two dots");
    const Range range{numberWithin(text.substr(0, dots), domain), numberWithin(text.substr(dots + 2), domain)};
    require(range.lowest < range.highest, "a range must rise");
    return range;
}

void add(Directives& directives, Parameter parameter, const Line& line) {
    require(std::ranges::count(directives.parameters, parameter.name, &Parameter::name) == 0,
            parameter.name + " is declared twice");
    parameter.title = parameter.name;
    parameter.help = fmt::format("Line {} of the kernel declares it.", line.number);
    if (!line.value.empty()) {
        parameter.standard = numberWithin(line.value, std::get<Numbers>(parameter.domain));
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
            values.among.push_back(static_cast<int>(numberWithin(each, wholeNumbers)));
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

std::vector<std::string> listIn(const std::string& text) {
    std::vector<std::string> items = split(text, ',');
    std::ranges::transform(items, items.begin(), trimmed);
    require(!items.empty() && std::ranges::count(items, "") == 0, "something is missing");
    return items;
}

/// The type and then each side, from a text such as "float[3][3]".
std::vector<std::string> arrayIn(const Line& line) {
    const std::string form = line.from(2, " ");
    std::vector<std::string> parts = split(replaced(form, "]", ""), '[');
    std::ranges::transform(parts, parts.begin(), trimmed);
    require(form.ends_with(']') && parts.size() >= 2 && parts.size() <= 3, "something is missing");
    return parts;
}

void readTable(Directives& directives, const Line& line) {
    const std::string name = line.name();
    const std::vector<std::string> array = arrayIn(line);
    KernelTable table{name, array[0], {array.begin() + 1, array.end()}};
    require(ScalarType::find(table.type) != nullptr, '"' + table.type + "\" is no scalar type");
    require(!line.value.empty(), "something is missing");
    require(std::ranges::count(directives.tables, name, &KernelTable::name) == 0, name + " is declared twice");

    const Tokens words = tokensOf(line.value);
    for (const Parameter& parameter : directives.parameters) {
        if (parameter.role == Role::Argument && std::ranges::count(words, parameter.name) > 0)
            table.sliders.push_back(parameter.name);
    }
    for (const std::string_view size : {"width", "height", "channels"}) {
        if (std::ranges::count(words, size) > 0 &&
            std::ranges::count(directives.parameters, size, &Parameter::name) == 0 &&
            std::ranges::search(*line.source, std::array<std::string_view, 2>{"define", size}).empty())
            table.sizes.emplace_back(size);
    }
    for (int depth = 0; const std::string_view word : line.value.starts_with('{') ? words : Tokens()) {
        depth += static_cast<int>(word == "(") - static_cast<int>(word == ")");
        table.listed += isAmong(word, {"{", ","}) && depth == 0 ? 1 : 0;
    }
    const std::optional<Number> places = evaluate('(' + join(table.sides, ") * (") + ')', {});
    require(table.listed == 0 || !places || places->value == static_cast<double>(table.listed),
            fmt::format("it lists {} values for {} places", table.listed, places.value_or(Number()).value));
    directives.tableSource += table.kernelSource(line.value, line.number);
    directives.tables.push_back(table);
}

void readBuffer(Directives& directives, const Line& line) {
    const std::string name = line.name();
    const std::vector<std::string> array = arrayIn(line);
    require(array.size() == 2, "a buffer has one length");
    require(ValueType::of(array[0]).scalar != nullptr, '"' + array[0] + "\" is no type of numbers");
    require(directives.buffers.emplace(name, KernelBuffer{array[0], array[1]}).second, name + " is declared twice");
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

void readFormatWord(DeclaredFormat& format, const std::string& word) {
    const auto* depth = std::ranges::find(allDepths, lowered(word), [](Depth each) { return name(each); });
    if (depth != allDepths.end())
        format.depth = *depth;
    else if (word.find("..") != std::string::npos)
        format.range = rangeIn(word);
    else if (isAmong(word, {"1", "3", "4"}))
        format.channels = std::stoi(word);
    else if (isAmong(word, {"planar", "interleaved"}))
        format.isPlanar = word == "planar";
    else if (isAmong(word, {"bgr", "rgb"}))
        format.isBgr = word == "bgr";
    else
        throw Wrong{'"' + word +
                    "\" is no depth (u8, s8, u16, s16, s32, f32, f64), channel count (1, 3 or 4), range or order "
                    "(planar, interleaved, rgb, bgr)"};
}

void readFormat(Directives& /*directives*/, const Line& line) {
    require(line.words.size() > 1, "something is missing");
    const bool isSource = line.words[0] == "source";
    const auto border = isSource ? std::ranges::find(line.words, "border") : line.words.end();
    for (KernelDirectives* kernel : line.holdsFor) {
        DeclaredFormat& format = isSource ? kernel->source : kernel->result;
        for (const std::string& word : std::span(line.words.begin() + 1, border))
            readFormatWord(format, word);
        if (border != line.words.end())
            format.border = listIn(line.from(border - line.words.begin() + 1, " ")).front();
    }
}

void readSize(Directives& /*directives*/, const Line& line) {
    std::vector<std::string> sides = split(replaced(line.from(1, " "), ",", " "), ' ');
    require(sides.size() == 1 || sides.size() == 2, "it takes one or two numbers, or names of defines");
    sides.resize(2, "1");
    for (KernelDirectives* kernel : line.holdsFor)
        (line.words[0] == "local" ? kernel->local : kernel->item) = sides;
}

void readGlobal(Directives& /*directives*/, const Line& line) {
    const std::vector<std::string> sides = listIn(line.from(1, " "));
    require(sides.size() <= 3, "a range has up to three sides");
    for (KernelDirectives* kernel : line.holdsFor)
        kernel->global = sides;
}

void readBind(Directives& /*directives*/, const Line& line) {
    require(line.words.size() == 2 && isName(line.words[1]), "it takes the name of one argument");
    for (KernelDirectives* kernel : line.holdsFor)
        kernel->binds[line.words[1]] = listIn(line.value);
}

void readPasses(Directives& directives, const Line& line) {
    constexpr std::size_t mostPasses = 32;
    require(directives.passes.empty(), "a file has one such line");
    directives.passes = listIn(line.from(1, ","));
    require(directives.passes.size() <= mostPasses, fmt::format("a step has up to {} passes", mostPasses));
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
    Kind{"source", readFormat, "f32 4 0..1"},
    Kind{"result", readFormat, "f32 1 0..1"},
    Kind{"bind", readBind, "n = width * height"},
    Kind{"global", readGlobal, "width, height"},
    Kind{"passes", readPasses, "first, second"},
    Kind{"local", readSize, "16 16"},
    Kind{"item", readSize, "4 1"},
};

/// A line holds for the kernel below it. The only one of its kind holds for all kernels if it stands above the first,
/// and in a file without passes a single `result`, `local` or `item` does so wherever it stands.
bool holdsForAll(const Line& line, const std::vector<Line>& lines, const std::vector<std::string>& kernels) {
    if (kernels.size() <= 1)
        return true;
    const bool hasPasses = std::ranges::count(lines, "passes", &Line::key) > 0;
    return std::ranges::count(lines, line.key(), &Line::key) == 1 &&
           (line.kernel == kernels.front() || (!hasPasses && isAmong(line.key(), {"result", "local", "item"})));
}

/// It reads like a line of a build log, so that the editor marks it.
Error errorIn(const Line& line, const std::string& text) {
    return Error(fmt::format("line {} of the kernel: {}", line.number, text),
                 {.buildLog = fmt::format("umat:{}:1: error: {}", line.number, text)});
}

} // namespace

const KernelDirectives& Directives::ofKernel(const std::string& name) const {
    return ofKernels.at(ofKernels.contains(name) ? name : "");
}

SamplerMode plainSampler() {
    return {CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST};
}

Directives Directives::of(std::string_view source, const BuildOptions& captured) {
    std::vector<Line> lines;
    for (DirectiveLine& line : directiveLinesIn(source))
        lines.push_back({std::move(line), &captured});
    const Tokens tokens = lines.empty() ? Tokens() : tokensOf(source);
    const std::vector<std::string> kernels = kernelNamesIn(tokens);
    Directives directives;
    for (const std::string& kernel : kernels)
        directives.ofKernels.try_emplace(kernel);
    for (Line& line : lines) {
        if (line.words.empty() || std::ranges::count(kinds, line.words[0], &Kind::word) == 0)
            throw errorIn(line, "\"umat:\" takes slider, define, tune, table, buffer, sampler, source, result, bind, "
                                "global, local, item or passes");
        line.source = &tokens;
        const bool isForAll = holdsForAll(line, lines, kernels);
        for (auto& [name, kernel] : directives.ofKernels) {
            if (isForAll || name == line.kernel)
                line.holdsFor.push_back(&kernel);
        }
    }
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
