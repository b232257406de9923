#include "engine/userkernel/binding/ArgumentNames.h"

#include "engine/base/Text.h"
#include "engine/userkernel/source/SourceText.h"

#include <array>

namespace umatscope {
namespace {

using Words = std::initializer_list<std::string_view>;

/// Such as "src" and "width" for "srcWidth", "src_width" and "SRC_WIDTH2".
std::vector<std::string> wordsIn(std::string_view name) {
    const auto isLower = [](char c) { return c >= 'a' && c <= 'z'; };
    const auto isUpper = [](char c) { return c >= 'A' && c <= 'Z'; };
    std::string spaced;
    for (std::size_t i = 0; i < name.size(); ++i) {
        if (i > 0 && isUpper(name[i]) && (isLower(name[i - 1]) || (i + 1 < name.size() && isLower(name[i + 1]))))
            spaced += ' ';
        spaced += isLower(name[i]) || isUpper(name[i]) ? name[i] : ' ';
    }
    return split(lowered(spaced), ' ');
}

bool hasWord(std::string_view name, Words words) {
    return std::ranges::any_of(wordsIn(name), [&](const std::string& word) { return isAmong(word, words); });
}

bool hasPart(std::string_view name, Words parts) {
    return std::ranges::any_of(
        parts, [word = lowered(name)](std::string_view part) { return word.find(part) != std::string::npos; });
}

/// Such as "w", "imgW", "nx" or "size_x".
bool namesSide(std::string_view name, char side, char axis) {
    const std::string word = join(wordsIn(name), "");
    const auto isWith = [&](char letter, Words stems) {
        return std::ranges::any_of(stems, [&](std::string_view stem) {
            return word == std::string(stem) + letter || word == letter + std::string(stem);
        });
    };
    return word == std::string(2, side) || hasWord(name, {std::string_view(&side, 1)}) ||
           isWith(side, {"i", "im", "img", "image", "src", "dst", "in", "out"}) ||
           isWith(axis, {"n", "size", "dim", "res", "len", "max", "imagesize", "imgsize", "pixels"});
}

} // namespace

Meaning meaningOf(std::string_view name, bool isVector) {
    if (namesWeights(name) || hasPart(name, {"window", "block", "tile", "local", "radius", "half", "border", "group",
                                             "patch", "struct", "box", "blur", "bin", "cell", "stripe"}))
        return Meaning::None;
    if (isVector)
        return hasPart(name, {"size", "dim", "shape", "resolution", "extent"}) ? Meaning::Size : Meaning::None;
    if (hasPart(name, {"pitch", "stride", "step", "linesize"}) ||
        (hasPart(name, {"bytes"}) && hasPart(name, {"row", "line"})))
        return Meaning::Pitch;
    if (hasPart(name, {"offs"}) || hasWord(name, {"off", "ofs"}))
        return Meaning::Offset;
    if (hasPart(name, {"rows", "height"}) || namesSide(name, 'h', 'y'))
        return Meaning::Height;
    if (hasPart(name, {"cols", "columns", "width"}) || namesSide(name, 'w', 'x'))
        return Meaning::Width;
    if (hasPart(name, {"channels", "components", "perpixel", "spectrum"}) ||
        hasWord(name, {"cn", "nc", "nch", "bpp", "cpp", "comp", "ncomp", "chans", "nchan"}) ||
        (hasPart(name, {"channel"}) && hasWord(name, {"n", "num", "count", "nb"})))
        return Meaning::Channels;
    if (hasPart(name, {"pixel", "elem", "data", "image", "img", "buf"}) &&
        hasPart(name, {"num", "count", "total", "size", "len", "pixels", "elements"}))
        return Meaning::Count;
    return Meaning::None;
}

int certaintyOfSide(std::string_view name) {
    const bool isPlain = std::ranges::all_of(wordsIn(name), [](const std::string& word) {
        return word.size() <= 2 || isAmong(word, {"width", "height", "rows", "cols", "columns", "num", "size"});
    });
    if (namesSource(name) || namesResult(name) || hasPart(name, {"im", "pic", "frame", "data", "buf"}))
        return 2;
    return !isPlain ? 0 : name.size() > 2 ? 2 : 1;
}

bool mayNameCount(std::string_view name) {
    return !namesWeights(name) && hasWord(name, {"n", "num", "count", "size", "len", "length", "total", "numel"});
}

bool namesSource(std::string_view name) {
    return hasPart(name, {"src", "source", "input", "orig"}) || hasWord(name, {"in"});
}

bool namesResult(std::string_view name) {
    return hasPart(name, {"dst", "dest", "out", "result"});
}

bool namesWeights(std::string_view name) {
    return hasPart(name, {"filter", "mask", "kernel", "weight", "coef", "gauss", "lut", "table"}) ||
           hasWord(name, {"k"});
}

bool nameColours(std::string_view red, std::string_view green, std::string_view blue) {
    const std::string first = lowered(red);
    for (std::size_t at = first.find('r'); at != std::string::npos; at = first.find('r', at + 1)) {
        for (const auto& [r, g, b] : {std::array<std::string_view, 3>{"r", "g", "b"}, {"red", "green", "blue"}}) {
            const auto with = [&, length = r.size()](std::string_view colour) {
                return std::string(first).replace(at, length, colour);
            };
            if (with(r) == first && with(g) == lowered(green) && with(b) == lowered(blue))
                return true;
        }
    }
    return false;
}

bool mayNameChannels(std::string_view name) {
    return hasPart(name, {"chan", "depth", "color", "colour", "plane", "band"}) || hasWord(name, {"c", "ch", "d"});
}

} // namespace umatscope
