#include "engine/userkernel/source/DirectiveLines.h"

#include "engine/base/Text.h"
#include "engine/userkernel/source/SourceText.h"

namespace umatscope {
namespace {

/// Each with its line feed.
std::vector<std::string_view> linesOf(std::string_view source) {
    std::vector<std::string_view> lines;
    for (; !source.empty(); source.remove_prefix(lines.back().size()))
        lines.push_back(source.substr(0, std::min(source.find('\n'), source.size() - 1) + 1));
    return lines;
}

DirectiveLine partsOf(std::string_view text) {
    std::string body = trimmed(text.substr(0, text.find("//")));
    std::ranges::replace(body, '\t', ' ');
    const std::size_t equals = std::min(body.find('='), body.size());
    return {.words = split(body.substr(0, equals), ' '),
            .value = trimmed(body.substr(std::min(equals + 1, body.size())))};
}

} // namespace

std::string DirectiveLine::key() const {
    if (words.size() < 2 || !isAmong(words[0], {"bind", "table", "buffer", "slider", "sampler"}))
        return words.empty() ? "" : words[0];
    // A pointer is declared by one line, whichever of the three kinds that is.
    return (isAmong(words[0], {"table", "buffer"}) ? "bind" : words[0]) + ' ' + words[1];
}

bool DirectiveLine::isForOneKernel() const {
    return !words.empty() && isAmong(words[0], {"source", "result", "global", "local", "item", "bind"});
}

std::vector<DirectiveLine> directiveLinesIn(std::string_view source) {
    std::vector<DirectiveLine> found;
    int number = 0;
    for (std::string_view text : linesOf(source)) {
        const auto skip = [&](std::string_view word) {
            text.remove_prefix(std::min(text.size(), text.find_first_not_of(" \t")));
            const bool isThere = text.starts_with(word);
            text.remove_prefix(isThere ? word.size() : 0);
            return isThere;
        };
        ++number;
        if (skip("//") && skip("umat:"))
            found.emplace_back(partsOf(text)).number = number;
    }
    const std::vector<KernelPlace> places = found.empty() ? std::vector<KernelPlace>() : kernelPlacesIn(source);
    for (DirectiveLine& line : found) {
        const auto below = std::ranges::upper_bound(places, line.number, {}, &KernelPlace::line);
        line.kernel = places.empty() ? "" : below == places.end() ? places.back().name : below->name;
    }
    return found;
}

std::string withDirective(std::string_view source, const std::string& kernel, const std::string& text) {
    const DirectiveLine wanted = partsOf(text);
    const std::vector<KernelPlace> places = kernelPlacesIn(source);
    const auto own = std::ranges::find(places, kernel, &KernelPlace::name);
    std::vector<std::string_view> lines = linesOf(source);
    std::size_t place = own != places.end() ? own->line - 1 : 0;
    while (place > 0 && trimmed(lines[place - 1]).ends_with('\\'))
        --place;
    for (const DirectiveLine& line : directiveLinesIn(source)) {
        if (line.key() == wanted.key() &&
            (!line.isForOneKernel() || !wanted.isForOneKernel() || line.kernel == kernel || own == places.end())) {
            place = line.number - 1;
            lines[place] = {};
        }
    }
    std::string changed;
    for (std::size_t i = 0; i < std::max<std::size_t>(1, lines.size()); ++i)
        changed.append(i == place ? "// umat: " + text + '\n' : "").append(i < lines.size() ? lines[i] : "");
    return changed;
}

} // namespace umatscope
