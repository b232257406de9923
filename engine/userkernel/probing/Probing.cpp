#include "engine/userkernel/probing/Probing.h"

#include "engine/base/Text.h"
#include "engine/userkernel/HelpedKernel.h"
#include "engine/userkernel/instrument/Extents.h"
#include "engine/userkernel/source/SourceText.h"

#include <cstring>

#include <numeric>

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

ProbeAnswer askProbe(HelpedKernel& kernel) {
    kernel.job.extents = extentsOf(kernel.job.plan, kernel.call.stepInput.capture.get());
    return kernel.ask(HelperJob::Kind::Probe).probe;
}

/// The passes that may run a line: those of the kernel that it lies in or follows, and then all others.
std::vector<std::size_t> passesFor(const KernelPlan& plan, int line) {
    const std::vector<KernelPlace> places = kernelPlacesIn(plan.source);
    const auto below = std::ranges::upper_bound(places, line, {}, &KernelPlace::line);
    std::vector<std::size_t> passes(plan.passes.size());
    std::iota(passes.rbegin(), passes.rend(), 0);
    std::ranges::stable_partition(
        passes, [&](std::size_t pass) { return below != places.begin() && below[-1].name == plan.passes[pass].entry; });
    return passes;
}

/// Leaves the job with the first pass in which the line has run, or else with the likeliest.
ProbeAnswer answerOfPass(HelpedKernel& kernel) {
    const KernelPlan whole = kernel.job.plan;
    const std::vector<std::size_t> passes = passesFor(whole, kernel.job.probe.line);
    const auto ask = [&](std::size_t pass) {
        kernel.job.plan = whole.upTo(pass);
        return askProbe(kernel);
    };
    for (std::size_t i = 0; passes.size() > 1 && i < passes.size(); ++i) {
        try {
            if (ProbeAnswer answer = ask(passes[i]); answer.values.find_first_not_of('\xff') != std::string::npos)
                return answer;
        } catch (const Error&) {
            // Only the likeliest pass has to know the line.
            if (i == 0 || kernel.call.stop.stop_requested())
                throw;
        }
    }
    return passes.empty() ? askProbe(kernel) : ask(passes.front());
}

/// A line that has run in one pass keeps what it did there.
void addNotes(FollowedItem& followed, const ProbeAnswer& answer) {
    for (const LineNote& note : answer.notes) {
        if (const auto known = std::ranges::find(followed.notes, note.line, &LineNote::line);
            known == followed.notes.end())
            followed.notes.push_back(note);
        else if (note.hasRun)
            *known = note;
    }
    std::ranges::copy_if(answer.leftOut, std::back_inserter(followed.leftOut),
                         [&](const std::string& text) { return std::ranges::count(followed.leftOut, text) == 0; });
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
        const ProbeAnswer answer = answerOfPass(kernel);
        const int channels = answer.lanes == 3 ? 3 : 1;
        probed.values = Image({static_cast<int>(answer.size.x * answer.lanes / channels),
                               static_cast<int>(answer.size.y), channels, Depth::F32});
        answer.values.copy(reinterpret_cast<char*>(probed.values.rowData(0)), probed.values.shape().bytes());
        const KernelPlan& plan = kernel.job.plan;
        probed.picture = spreadOver(plan.result, {plan, request.source.capture.get()}, probed.values, answer.lanes);
    });
    return probed;
}

FollowedItem followPixel(Engine& engine, const Request& request, int x, int y,
                         const std::optional<ItemOfPass>& exactly) {
    FollowedItem followed;
    withKernelOf(engine, request, [&](HelpedKernel& kernel) {
        std::size_t pass = 0;
        kernel.forEachPass([&] {
            const ItemGrid grid(kernel.job.plan, request.source.capture.get());
            const bool isExact = exactly && exactly->pass == pass++;
            kernel.job.probe.item = isExact ? exactly->item : grid.itemAt(x, y);
            if (isExact || !exactly)
                std::tie(followed.item, followed.area) =
                    std::pair(kernel.job.probe.item, grid.areaOf(kernel.job.probe.item));
            addNotes(followed, askProbe(kernel));
        });
        std::ranges::stable_sort(followed.notes, {}, &LineNote::line);
    });
    return followed;
}

} // namespace umatscope
