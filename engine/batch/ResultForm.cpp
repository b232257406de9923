#include "engine/batch/ResultForm.h"

#include "engine/base/Parallel.h"
#include "engine/files/ImageWriter.h"
#include "engine/ops/mask/HostMask.h"
#include "engine/ops/nodata/NoDataMask.h"
#include "engine/platform/Error.h"
#include <fmt/format.h>

namespace umatscope {

namespace {

Image asBytes(const Image& result) {
    const std::optional<double> selected = onlyValueOf(result);
    if (!selected)
        throw Error(fewerBitsRule);
    if (result.depth() == Depth::U8 && *selected == 255)
        return result;
    Image bytes({result.width(), result.height(), result.channels()});
    visitDepth(result.depth(), [&]<class T>(T) {
        shareRows(result.height(), result.shape().rowBytes(), {}, [&](int y) {
            std::ranges::transform(result.row<T>(y), bytes.row<std::uint8_t>(y).begin(),
                                   [](T sample) { return sample != 0 ? 255 : 0; });
        });
    });
    return bytes;
}

bool marksExactly(double noData, const Image& result, const Image& noDataMask) {
    const Image marked = findNoData(result, noData, {});
    return marked.empty() || noDataMask.empty() ? marked.empty() == noDataMask.empty()
                                                : countDifferences(marked, noDataMask) == 0;
}

} // namespace

ResultForm::ResultForm(const Chain& chain, const Document& document, SavedBits wanted)
    : mayBeBinary(canBeBinary(chain)), metadata(document.metadata()), noDataMask(document.source.noData.mask),
      bits(wanted) {
    const Content result = chain.after(Stage::Clean, document.source.stepInput());
    if (result.kind != DataKind::Image) {
        metadata.noData.reset();
        metadata.scale.reset();
    }
    if (metadata.scale && result.isDifference)
        metadata.scale->offset = 0;
    if (document.decoded.hasUnkeptAxes)
        metadata.steps = {};
}

SavedPage ResultForm::pageOf(const Image& result, std::vector<std::string>& notices) const {
    SavedPage page{result, metadata, bits == SavedBits::One, noDataMask};
    if (bits != SavedBits::AsResult && !mayBeBinary)
        throw Error(fewerBitsRule);
    if (bits == SavedBits::One && result.channels() > 1)
        throw Error("1 bit holds one channel, and the result has several");
    if (bits != SavedBits::AsResult)
        page.image = asBytes(result);
    if (const std::optional<double> noData = metadata.noData; noData && marksExactly(*noData, result, noDataMask)) {
        page.noDataMask = {};
    } else if (noData) {
        page.metadata.noData.reset();
        notices.push_back(
            fmt::format("The no-data value {} would also mark valid pixels of the result, so the result has {}.",
                        *noData, noDataMask.empty() ? "none" : "a mask in its place"));
    }
    return page;
}

SavedPage pageOfObjects(const Image& picture, const Document& document) {
    const Metadata all = document.metadata();
    return {picture,
            {all.resolution, all.pixelSize, all.place, {}, document.decoded.hasUnkeptAxes ? StackSteps() : all.steps}};
}

bool canBeBinary(const Chain& chain) {
    const DataKind kind = chain.after(Stage::Clean, {}).kind;
    return kind == DataKind::Mask || kind == DataKind::Unknown;
}

SavedBits bitsFor(const Path& output, SavedBits wanted) {
    return extensionOf(output) == "pbm" ? SavedBits::One : wanted;
}

} // namespace umatscope
