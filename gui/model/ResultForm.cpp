#include "gui/model/ResultForm.h"

#include "engine/base/Error.h"
#include "engine/files/ImageWriter.h"

namespace umatscope {

namespace {

Image asBytes(const Image& result) {
    Image bytes({result.width(), result.height(), result.channels()});
    visitDepth(result.depth(), [&]<class T>(T) {
        T selected{};
        for (int y = 0; y < result.height(); ++y) {
            const auto row = result.row<T>(y);
            if (const auto first = std::ranges::find_if(row, [](T sample) { return sample != 0; });
                selected == 0 && first != row.end())
                selected = *first;
            if (std::ranges::count(row, T{}) + (selected != 0 ? std::ranges::count(row, selected) : 0) !=
                std::ssize(row))
                throw Error(fewerBitsRule);
            std::ranges::transform(row, bytes.row<std::uint8_t>(y).begin(),
                                   [](T sample) { return sample != 0 ? 255 : 0; });
        }
    });
    return bytes;
}

} // namespace

ResultForm::ResultForm(const Chain& chain, Metadata ofSource, SavedBits wanted)
    : metadata(std::move(ofSource)), bits(wanted) {
    const Values selector = chain.steps()[chain.selectorIndex()].withDefaults({});
    canBeBinary = chain.hasOwnKernel() || givesMask(selector);
    writesZeros = valueText(selector["type"]).starts_with("tozero");
    if (canBeBinary || !selector.has("type"))
        metadata.noData.reset();
}

SavedPage ResultForm::pageOf(const Image& result) const {
    if (bits == SavedBits::AsResult)
        return {result, metadata};
    if (!canBeBinary)
        throw Error(fewerBitsRule);
    if (bits == SavedBits::One && result.channels() > 1)
        throw Error("1 bit holds one channel, and the result has several");
    return {asBytes(result), metadata, bits == SavedBits::One};
}

std::vector<std::string> ResultForm::notices() const {
    if (writesZeros && metadata.noData == 0)
        return {"The no-data value is 0, so the pixels that this type sets to 0 become no-data too."};
    if (bits == SavedBits::One && metadata.pixelSize && metadata.place.empty())
        return {"ImageJ does not open Group 4 TIFF. Save 8 bits for it."};
    return {};
}

SavedBits bitsFor(const Path& output, SavedBits wanted) {
    return extensionOf(output) == "pbm" ? SavedBits::One : wanted;
}

} // namespace umatscope
