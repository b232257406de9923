#include "engine/userkernel/probing/Probing.h"

#include "engine/base/Text.h"
#include "engine/userkernel/HelpedKernel.h"

#include <cstring>

namespace umatscope {
namespace {

/// Where the lanes of a work-item are its samples, each pixel shows its own.
Image spreadOver(const Shape& shape, const ItemGrid& grid, const Image& values, std::size_t lanes) {
    const int channels = values.channels();
    const std::size_t across = channels == 1 ? lanes : 1;
    const WorkItem first = grid.itemAt(0, 0);
    Image picture({shape.width, shape.height, channels, Depth::F32});
    for (int y = 0; y < shape.height; ++y) {
        const std::span<float> row = picture.row<float>(y);
        for (int x = 0; x < shape.width; ++x) {
            const WorkItem item = grid.itemAt(x, y);
            const Rect area = grid.areaOf(item);
            const std::size_t column =
                (item[0] - first[0]) * across + std::clamp(x - area.x, 0, area.width - 1) * across / area.width;
            const bool isInside = column < static_cast<std::size_t>(values.width()) &&
                                  item[1] - first[1] < static_cast<std::size_t>(values.height());
            for (int channel = 0; channel < channels; ++channel)
                row[x * channels + channel] =
                    isInside ? values.row<float>(static_cast<int>(item[1] - first[1]))[column * channels + channel]
                             : NAN;
        }
    }
    return picture;
}

} // namespace

std::optional<ProbeOrder> parseProbe(std::string_view text) {
    const std::size_t colon = text.find(':');
    const Value line = parseValue(Numbers{.range = {1, 1'000'000}, .step = 1}, text.substr(0, colon));
    const std::string expression =
        colon == std::string_view::npos ? "" : join(split(replaced(text.substr(colon + 1), "\n", " "), ' '), " ");
    return isSet(line) && !expression.empty()
               ? std::optional(ProbeOrder{static_cast<int>(std::get<double>(line)), expression})
               : std::nullopt;
}

ProbedValues probeExpression(Engine& engine, const Request& request, const ProbeOrder& order) {
    ProbedValues probed;
    withKernelOf(engine, request, [&](HelpedKernel& kernel) {
        kernel.job.probe = order;
        const ProbeAnswer answer = kernel.ask(HelperJob::Kind::Probe).probe;
        const int channels = answer.lanes == 3 ? 3 : 1;
        probed.values = Image({static_cast<int>(answer.size.x * answer.lanes / channels),
                               static_cast<int>(answer.size.y), channels, Depth::F32});
        answer.values.copy(reinterpret_cast<char*>(probed.values.rowData(0)), probed.values.shape().bytes());
        const KernelPlan& plan = kernel.job.plan;
        probed.picture = spreadOver(plan.result, {plan, request.source.capture.get()}, probed.values, answer.lanes);
    });
    return probed;
}

FollowedItem followPixel(Engine& engine, const Request& request, int x, int y) {
    FollowedItem followed;
    withKernelOf(engine, request, [&](HelpedKernel& kernel) {
        const ItemGrid grid(kernel.job.plan, request.source.capture.get());
        kernel.job.probe.item = grid.itemAt(x, y);
        ProbeAnswer answer = kernel.ask(HelperJob::Kind::Probe).probe;
        followed = {kernel.job.probe.item, grid.areaOf(kernel.job.probe.item), std::move(answer.notes),
                    std::move(answer.leftOut)};
    });
    return followed;
}

} // namespace umatscope
