#include "engine/watch/findings/Remedies.h"

#include "engine/base/Text.h"
#include "engine/watch/findings/Causes.h"

#include <fmt/format.h>

#include <algorithm>

namespace umatscope {
namespace {

using enum TriedEdit::Change;

bool isAboutSpeed(const Finding& finding) {
    using enum Finding::Kind;
    return finding.kind == CpuFallback || finding.kind == RoundTrip || finding.kind == HotKernel;
}

/// Such as "if blur and erode run ". It is empty for an edit that only deletes transfers.
std::string functionsOf(const TriedEdit& edit) {
    constexpr std::size_t most = 5;
    std::vector<std::string> names;
    for (const TriedLine& line : edit.lines) {
        const std::string name = line.function.substr(line.function.rfind('.') + 1);
        if (!line.function.starts_with("cv2.UMat") && std::ranges::count(names, name) == 0)
            names.push_back(name);
    }
    if (names.size() > most) {
        const std::size_t others = names.size() - most + 1;
        names.resize(most);
        names.back() = counted(others, "other function");
    }
    return names.empty() ? "" : "if " + listText(names, "and") + (names.size() == 1 ? " runs " : " run ");
}

const char* wayOf(const TriedEdit& edit) {
    if (edit.newLines.empty())
        return "with OpenCV's pool of buffers";
    if (edit.has(Import))
        return edit.has(ToUMat) ? "on a UMat and with UMatScope's kernels" : "with UMatScope's kernels";
    if (edit.has(ToUMat))
        return edit.has(ToMat) ? "each on the side that suits it" : "on a UMat";
    return edit.has(ToMat)      ? "on a Mat"
           : edit.has(Isolated) ? "with BORDER_ISOLATED"
                                : "without a transfer that nothing needs";
}

std::string textOf(const TriedEdit& edit) {
    return fmt::format("The frame is faster {}{}. The calls involved take {} in place of {}, with all transfers.",
                       functionsOf(edit), wayOf(edit), pointedDurationText(edit.beforeMs - edit.savesMs),
                       pointedDurationText(edit.beforeMs));
}

std::string remedyOf(const TriedEdit& edit, const Summary& summary) {
    std::string text = edit.differingSamples == 0
                           ? ""
                           : "This edit changes the result: " +
                                 differenceText(edit.samples, edit.differingSamples, edit.largestDifference) + ". ";
    text += fmt::format("{} saves {} a frame",
                        edit.newLines.empty() ? "Setting this variable in the program's environment"
                        : edit.has(Pool) ? "This edit, with the variable above it set in the program's environment,"
                        : edit.differingSamples == 0 ? "This edit"
                                                     : "It",
                        pointedDurationText(edit.savesMs));
    text += edit.differingSamples > 0 ? "." : ", and no sample differed in " + counted(edit.frames, "frame") + '.';
    if (edit.differingSamples == 0 && edit.wereFramesBlank)
        text += " Those frames were blank, so others may differ.";
    if (!edit.packageFolder.empty())
        text += fmt::format(" This Python lacks the package umatscope, so add {} to PYTHONPATH.", edit.packageFolder);
    if (summary.events() == 0)
        text += " The first frame will take longer, since it starts the device.";
    return text;
}

} // namespace

std::string differenceText(std::uint64_t samples, std::uint64_t differing, double largest) {
    const std::string count = fmt::format("{} of {} differ", differing, counted(samples, "sample"));
    // Results of different sizes, such as two lists of lines, have no samples to subtract.
    return largest > 0            ? fmt::format("{}, by up to {:.3g}", count, largest)
           : differing == samples ? "its size differs, so " + count
                                  : count;
}

void addTriedEdits(std::vector<Finding>& findings, const Summary& summary, const Frames& frames) {
    for (const auto& [line, edit] : summary.edits()) {
        bool hasFinding = false;
        for (Finding& finding : findings) {
            if (finding.edit == nullptr && isAboutSpeed(finding) && !edit.newLines.empty() &&
                isListed(*finding.line, edit.lines)) {
                finding.edit = &edit;
                hasFinding = true;
            }
        }
        if (hasFinding)
            continue;
        const bool leavesDevice = edit.has(ToMat) && !edit.has(ToUMat) && !edit.has(Import);
        findings.push_back({leavesDevice ? Finding::Kind::SlowerThanMat : Finding::Kind::FasterCall,
                            line,
                            {line->calls, edit.savesMs * static_cast<double>(frames.all.size()), 0, line->lastCall},
                            textOf(edit),
                            {},
                            &edit});
    }
}

void wordRemedies(std::vector<Finding>& findings, const Summary& summary) {
    const std::optional<TrialsEnd>& end = summary.trialsEnd();
    for (Finding& finding : findings) {
        const Finding& first = *std::ranges::find(findings, finding.edit, &Finding::edit);
        finding.repeatsEdit = finding.edit != nullptr && &first != &finding;
        if (finding.repeatsEdit)
            finding.remedy =
                fmt::format("The edit for {}{} covers this call too.", placeSeenFrom(*finding.line, *first.line),
                            finding.changesPixels() ? ", which changes the result," : "");
        else if (finding.edit != nullptr)
            finding.remedy = remedyOf(*finding.edit, summary);
        else if (isAboutSpeed(finding) && end && end->outcome == TrialsEnd::Outcome::Done &&
                 isListed(*finding.line, end->lines))
            finding.remedy = "No other form of it that was tried made the frame clearly faster.";
        else
            finding.remedy = finding.remedy.empty() ? "No remedy was tried." : "Untried: " + finding.remedy;
    }
}

} // namespace umatscope
