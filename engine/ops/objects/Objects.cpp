#include "engine/ops/objects/Objects.h"

#include "engine/base/Parallel.h"
#include "engine/ops/Presentation.h"
#include "engine/ops/call/DeviceCall.h"
#include "engine/ops/objects/DeviceObjects.h"
#include "engine/ops/objects/HostObjects.h"
#include "engine/ops/objects/Measures.h"
#include "engine/ops/objects/Numbering.h"

namespace umatscope {
namespace {

/// In the order of Object's members.
const auto objectColumns = std::to_array<Column>({{"area"},
                                                  {"x", 2},
                                                  {"y", 2},
                                                  {"left"},
                                                  {"top"},
                                                  {"width"},
                                                  {"height"},
                                                  {"mean", -1, 1e-13},
                                                  {"min", -1},
                                                  {"max", -1}});

HostLabels labelsOf(const HostCall& call) {
    return HostLabels::ofMask(call.src, connectivityOf(call.values));
}

/// Looking at objects uses the labels that measuring has left, if nothing has labelled another mask since.
DeviceLabels& labelsOf(const DeviceCall& call) {
    auto& labels = call.states.get<DeviceLabels>();
    if (!labels.areOf(call.input, connectivityOf(call.values)))
        labels.label(call, {}, connectivityOf(call.values), DeviceLabels::Counting::Now);
    return labels;
}

std::function<Table()> labelAndMeasure(const DeviceCall& call, DeviceLabels::Counting counting) {
    auto& labels = call.states.get<DeviceLabels>();
    labels.label(call, {}, connectivityOf(call.values), counting);
    return call.states.get<DeviceObjects>().measure(call.cache, labels, call.otherMat());
}

Table withFurther(Table table, const HostCall& call, const HostLabels& labels,
                  const std::vector<std::string>& further) {
    Measurand measurand = call.measurand;
    measurand.grey = call.other;
    table.runs = ObjectRuns::of(labels.runs());
    return withColumns(std::move(table), further, measurand);
}

Table withFurther(Table table, const DeviceCall& call, const std::vector<std::string>& further) {
    Measurand measurand = call.measurand;
    if (measurand.grey.empty() && needGrey(further))
        measurand.grey = call.otherMat().download();
    table.runs = labelsOf(call).listRuns(call.cache, call.device());
    return withColumns(std::move(table), further, measurand);
}

/// The host works further columns out from the runs, so only the plain table can be queued.
void measureOnDevice(const DeviceCall& call) {
    const std::vector<std::string> further = columnsAskedBy(call.values);
    if (!further.empty() || !call.mayQueue) {
        call.result.found.table = std::make_shared<const Table>(measureObjects(call, further));
        return;
    }
    const std::function<Table()> measured = labelAndMeasure(call, DeviceLabels::Counting::Later);
    call.result.completions.emplace_back([measured](StepResult& result) {
        result.found.table = std::make_shared<const Table>(measured());
        return true;
    });
}

Image pixelOf(std::size_t id) {
    Image pixel({1, 1, 1, Depth::S32});
    pixel.row<std::int32_t>(0)[0] = static_cast<std::int32_t>(id);
    return pixel;
}

void addCode(Listing& code, const Values& values, const Content& /*input*/) {
    code.note("Objects. Row 0 of stats and centroids is the background's.");
    code.add("count, labels, stats, centroids = cv2.connectedComponentsWithStats(mask, connectivity=$1)\nprint(count - "
             "1, \"objects\")",
             "cv::Mat labels, stats, centroids;\nstd::cout << cv::connectedComponentsWithStats(mask, labels, stats, "
             "centroids, $1) - 1 << \" objects\\n\";",
             {valueText(values["connectivity"])});
}

} // namespace

Table tableOf(std::size_t size, std::function<Object(std::size_t row)> at) {
    return {{objectColumns.begin(), objectColumns.end()},
            size,
            [measured = std::move(at)](std::size_t row, std::span<double> values) {
                const auto [area, x, y, box, mean, lowest, highest] = measured(row);
                std::ranges::copy(std::array{static_cast<double>(area), x, y, 1.0 * box.x, 1.0 * box.y, 1.0 * box.width,
                                             1.0 * box.height, mean, lowest, highest},
                                  values.begin());
            }};
}

Object objectAt(const Table& table, std::size_t row) {
    thread_local std::vector<double> values;
    values.resize(table.columns.size());
    table.read(row, values);
    const auto whole = [&](std::size_t column) { return static_cast<int>(values[column]); };
    return {static_cast<std::uint64_t>(values[0]),
            values[1],
            values[2],
            {whole(3), whole(4), whole(5), whole(6)},
            values[7],
            values[8],
            values[9]};
}

Table measureObjects(const HostCall& call, const HostLabels& labels, const std::vector<std::string>& further) {
    Table table = hostMeasure(labels, call.other);
    return further.empty() ? table : withFurther(std::move(table), call, labels, further);
}

Table measureObjects(const DeviceCall& call, const std::vector<std::string>& further) {
    Table table = labelAndMeasure(call, DeviceLabels::Counting::Now)();
    return further.empty() ? table : withFurther(std::move(table), call, further);
}

Table measureColumn(const HostCall& call, const HostLabels& labels, const std::string& column) {
    return withFurther({.size = labels.count}, call, labels, {column});
}

Table measureColumn(const DeviceCall& call, const std::string& column) {
    return withFurther({.size = labelsOf(call).counts()->objects}, call, {column});
}

const Operation& objectsOperation() {
    static const Operation operation{
        .name = "objects",
        .title = "Objects",
        .help = "Counts, labels and measures the objects of the result.",
        .stage = Stage::Measure,
        .parameters = {connectivityParameter(), measureParameter(), measureInParameter()},
        .takes = {{.kind = DataKind::Mask}, {Port::From::GreyOfSource}},
        .gives =
            [](const Values&, Content input) {
                input.kind = DataKind::Table;
                return input;
            },
        .presentation =
            presented({.synonyms = "count particles analyze analyse measure cells nuclei colonies spots blobs "
                                   "connected components labels regions regionprops contours number table",
                       .code = addCode}),
        .takesQueuedInput = true,
        .onHost =
            [](const HostCall& call) {
                *call.table = measureObjects(call, labelsOf(call), columnsAskedBy(call.values));
                return Image();
            },
        .onDevice = measureOnDevice};
    return operation;
}

Step paintingStep(const Values& measured, const ObjectStyle& style) {
    static constexpr auto styleOf = [](const Values& values) {
        return ObjectStyle{values.whole("outlines") != 0, {values.number("black"), values.number("white")}};
    };
    static const Operation operation{
        .name = "paint",
        .gives =
            [](const Values&, Content input) {
                return Content{{input.shape.width, input.shape.height, 3}};
            },
        .onHost = [](const HostCall& call) { return hostPaint(labelsOf(call), call.other, styleOf(call.values)); },
        .onDevice =
            [](const DeviceCall& call) {
                call.states.get<DeviceObjects>().paint(call.cache, labelsOf(call), call.otherMat(),
                                                       styleOf(call.values), call.dst());
            }};
    Step step{&operation, measured};
    step.values.take(
        {{"outlines", style.outlines ? 1.0 : 0.0}, {"black", style.range.lowest}, {"white", style.range.highest}});
    return step;
}

Step runsStep(Connectivity connectivity) {
    static const Operation operation{
        .name = "runs",
        .gives = objectsOperation().gives,
        .onHost =
            [](const HostCall& call) {
                const HostLabels labels = labelsOf(call);
                *call.table = {.size = labels.count, .runs = ObjectRuns::of(labels.runs())};
                return Image();
            },
        .onDevice =
            [](const DeviceCall& call) {
                DeviceLabels& labels = labelsOf(call);
                call.result.found.table = std::make_shared<const Table>(
                    Table{.size = labels.counts()->objects, .runs = labels.listRuns(call.cache, call.device())});
            }};
    return {&operation, {{key::connectivity, 1.0 * static_cast<int>(connectivity)}}};
}

Step idsStep(Connectivity connectivity) {
    static const Operation operation{.name = "ids",
                                     .gives =
                                         [](const Values&, Content input) {
                                             return Content{{input.shape.width, input.shape.height, 1, Depth::S32}};
                                         },
                                     .onHost =
                                         [](const HostCall& call) {
                                             const HostLabels labels = labelsOf(call);
                                             return labelImageOf({.runs = ObjectRuns::of(labels.runs())},
                                                                 call.src.shape(), Depth::S32);
                                         },
                                     .onDevice = [](const DeviceCall& call) { writeIds(call, labelsOf(call)); }};
    return {&operation, {{key::connectivity, 1.0 * static_cast<int>(connectivity)}}};
}

Image labelImageOf(const Table& runs, const Shape& shape, Depth leastDepth) {
    Image labels({shape.width, shape.height, 1, runs.size > UINT16_MAX ? Depth::S32 : leastDepth});
    visitDepth(labels.depth(), [&]<class T>(T) {
        inBands(shape.height, labels.shape().rowBytes(), [&](int firstRow, int endRow) {
            const auto from = [&](int y) { return std::ranges::lower_bound(runs.runs.all, y, {}, &ObjectRun::y); };
            for (const auto& [object, y, left, end] : std::span(from(firstRow), from(endRow)))
                std::ranges::fill(labels.row<T>(y).subspan(left, end - left), static_cast<T>(object + 1));
        });
    });
    return labels;
}

Step pickingStep(const Values& measured, int x, int y) {
    static const Operation operation{
        .name = "pick",
        .gives =
            [](const Values&, Content) {
                return Content{{1, 1, 1, Depth::S32}};
            },
        .onHost =
            [](const HostCall& call) {
                return pixelOf(labelsOf(call).at(call.values.whole("x"), call.values.whole("y")));
            },
        .onDevice =
            [](const DeviceCall& call) {
                call.dst().upload(
                    pixelOf(labelsOf(call).idAt(call.device(), call.values.whole("x"), call.values.whole("y"))));
            }};
    Step step{&operation, measured};
    step.values.take({{"x", 1.0 * x}, {"y", 1.0 * y}});
    return step;
}

Parameter connectivityParameter() {
    return {
        .name = "connectivity",
        .title = "Connectivity",
        .help =
            "With 8, pixels that meet at a corner are one object. It also holds for min-area, keep and clear-border.",
        .domain = Numbers{.among = {4, 8}},
        .standard = 8.0,
        .isShared = true,
        .placement = Placement::None};
}

Connectivity connectivityOf(const Values& values) {
    return static_cast<Connectivity>(values.whole("connectivity"));
}

} // namespace umatscope
