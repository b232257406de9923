#include "engine/watch/live/LaunchViews.h"

#include "engine/base/Text.h"
#include "engine/ops/TypeNames.h"
#include "engine/watch/live/KernelNumbers.h"

namespace umatscope {
namespace {

/// The first of the kernel's whole numbers whose name ends in one of those words, or is that letter.
std::size_t sideNamed(const CallNote& note, std::initializer_list<std::string_view> words, std::string_view letter) {
    for (std::size_t i = 0; i < std::min(note.declarations.size(), note.launch.arguments.size()); ++i) {
        const std::string name = lowered(note.declarations[i].name);
        const std::optional<NumberType> type = NumberType::named(note.declarations[i].type);
        const std::vector<double> value =
            type && type->isWhole() ? type->read(note.launch.arguments[i].bytes) : std::vector<double>();
        if (value.size() == 1 && value[0] > 0 &&
            (name == letter || std::ranges::any_of(words, [&](std::string_view word) { return name.ends_with(word); })))
            return static_cast<std::size_t>(value[0]);
    }
    return 0;
}

/// A buffer without a step holds its rows one after the other.
std::optional<BufferView> packedView(const CallNote& note, const BufferView& guessed) {
    const std::string element =
        guessed.argument < note.declarations.size() ? note.declarations[guessed.argument].element : "";
    const std::string scalar = element.substr(0, element.find_first_of("123456789"));
    const auto* declared = std::ranges::find(allDepths, scalar, [](Depth each) { return openClType(each); });
    // Whole numbers of 32 bits without a sign mostly hold four bytes of colour.
    const Depth depth = declared != allDepths.end() ? *declared : Depth::U8;
    const std::size_t size = note.bufferSizes[guessed.buffer];
    const NdRange::Sizes& global = note.launch.range.global;
    for (const auto& [width, height] : {std::pair<std::size_t, std::size_t>{sideNamed(note, {"width", "cols"}, "w"),
                                                                            sideNamed(note, {"height", "rows"}, "h")},
                                        {global[0], note.launch.range.dimensions == 2 ? global[1] : 0}}) {
        if (width < 2 || height < 2 || width > size / height / sampleBytes(depth))
            continue;
        if (const std::size_t plane = width * height * sampleBytes(depth); size % plane == 0 && size / plane <= 4)
            return BufferView{.buffer = guessed.buffer,
                              .argument = guessed.argument,
                              .step = size / height,
                              .rows = static_cast<int>(height),
                              .depth = depth,
                              .channels = static_cast<int>(size / plane),
                              .isBgr = false};
    }
    return std::nullopt;
}

} // namespace

std::optional<BufferView> viewOfBuffer(const CallNote& note, std::size_t buffer, bool isWritten) {
    std::vector<BufferUse> uses;
    uses.reserve(note.bufferSizes.size());
    for (const std::uint64_t size : note.bufferSizes)
        uses.push_back({size, isWritten && uses.size() == buffer});
    const std::vector<BufferView> views = guessViews(note.launch, uses);
    const auto view = std::ranges::find(views, buffer, &BufferView::buffer);
    if (view == views.end())
        return std::nullopt;
    // In a kernel that is not OpenCV's, the two numbers after a buffer may as well be a width and a height.
    const std::size_t next = view->argument + 1;
    const bool hasStep = next < note.declarations.size()
                             ? lowered(note.declarations[next].name).find("step") != std::string::npos
                             : !note.start.function.empty();
    if (note.launch.formOf(buffer) != nullptr || (view->followsConvention && hasStep))
        return view->rows >= 2 ? std::optional(*view) : std::nullopt;
    return packedView(note, *view);
}

} // namespace umatscope
