#include "engine/watch/trials/Trial.h"

#include "engine/platform/Error.h"

#include <algorithm>
#include <array>
#include <span>

namespace umatscope {
namespace {

template <class Enum>
Enum among(std::span<const std::string_view> names, const std::string& name) {
    const auto found = std::ranges::find(names, name);
    if (found == names.end())
        throw Error("a trial cannot have \"" + name + '"');
    return static_cast<Enum>(found - names.begin());
}

std::vector<TriedLine> triedLinesOf(const Json& trial) {
    std::vector<TriedLine> lines;
    for (const Json& line : trial.at("lines"))
        lines.push_back({line.at("file"), line.at("line"), line.at("function")});
    return lines;
}

TriedEdit editOf(const Json& trial) {
    constexpr std::array<std::string_view, 6> changes{"import", "to-umat", "to-mat", "no-transfer", "isolated", "pool"};
    TriedEdit edit{.lines = triedLinesOf(trial),
                   .variable = trial.value("variable", ""),
                   .packageFolder = trial.value("package", ""),
                   .beforeMs = trial.at("before_ms"),
                   .savesMs = trial.at("saves_ms"),
                   .frames = trial.at("frames"),
                   .samples = trial.at("samples"),
                   .differingSamples = trial.at("differing_samples"),
                   .largestDifference = trial.at("largest_difference"),
                   .wereFramesBlank = trial.value("blank", false)};
    for (const Json& change : trial.at("changes"))
        edit.changes.push_back(among<TriedEdit::Change>(changes, change));
    for (const Json& line : trial.at("edits"))
        edit.newLines.push_back({line.at("file"), line.at("line"), line.at("text")});
    return edit;
}

TrialsEnd endOf(const Json& trial) {
    constexpr std::array<std::string_view, 4> outcomes{"done", "out-of-time", "stopped", "failed"};
    return {among<TrialsEnd::Outcome>(outcomes, trial.at("outcome")),
            triedLinesOf(trial),
            trial.value("tried_umat", false),
            trial.value("tried_library", false),
            trial.value("against_mat", false),
            trial.value("problem", "")};
}

} // namespace

bool isListed(const Line& line, const std::vector<TriedLine>& lines) {
    return std::ranges::any_of(lines, [&](const TriedLine& tried) {
        return tried.file == line.file && tried.number == line.number && tried.function == line.function;
    });
}

bool TriedEdit::has(Change change) const {
    return std::ranges::count(changes, change) > 0;
}

std::string TriedEdit::code() const {
    std::string code = variable;
    for (const NewLine& line : newLines)
        code += (code.empty() ? "" : "\n") + line.text;
    return code;
}

ProgramTrial ProgramTrial::of(const Json& line) {
    try {
        if (line.contains("edits"))
            return {editOf(line)};
        if (line.contains("outcome"))
            return {endOf(line)};
        return {MatComparison{line.at("mat_ms"), line.value("samples", std::uint64_t{}),
                              line.value("differing_samples", std::uint64_t{}), line.value("largest_difference", 0.0)}};
    } catch (const Json::exception& error) {
        const std::string_view text = error.what();
        throw Error("its trial is damaged:" + std::string(text.substr(text.find(']') + 1)));
    }
}

} // namespace umatscope
