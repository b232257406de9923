#include "engine/api/ChainResult.h"

#include "engine/api/Runtime.h"
#include "engine/base/Parallel.h"
#include "engine/ops/colour/Channels.h"

#include <cmath>

namespace umatscope {

ChainResult::ChainResult(Engine& engine, Evaluation evaluation, std::shared_ptr<Link> link)
    : m_engine(engine), m_evaluation(std::move(evaluation)), m_link(std::move(link)),
      m_device(dynamic_cast<DeviceBackend*>(m_evaluation.request().backend)) {}

const Table& ChainResult::table() {
    if (!m_evaluation.objects())
        runAndStore(m_engine, [this] { m_evaluation.measure(m_link->measuring); });
    m_link->wereObjectsWanted = true;
    return *m_evaluation.objects();
}

double ChainResult::number(UMatScopeNumber which) {
    if (which == UMatScopeCount)
        return static_cast<double>(objectCount());
    if (which == UMatScopePages)
        return pages;
    if (which == UMatScopeThresh)
        return m_evaluation.report().selection().find(key::thresh).value_or(NAN);
    std::optional<double> share;
    runAndStore(m_engine, [&] { share = m_evaluation.selectedShare(); });
    return share.value_or(NAN);
}

Shape ChainResult::shapeOf(UMatScopePicture which) const {
    const Shape& shape = m_evaluation.result()->shape();
    return which == UMatScopeLabels ? Shape{shape.width, shape.height, 1, Depth::S32} : shape;
}

std::shared_ptr<Plane> ChainResult::imageInCallersOrder() {
    const std::shared_ptr<Plane>& plane = m_evaluation.result();
    if (plane->shape().channels < 3 || m_link->colours == ColourOrder::Rgb)
        return plane;
    if (plane->isOnHost() || plane->shape().channels > 3)
        return std::make_shared<Plane>(withRedAndBlueSwapped(plane->download()));
    DeviceResources& resources = m_device->resources();
    return std::make_shared<Plane>(takeChannel(resources, resources.matOf(*plane), Channel::All, ColourOrder::Bgr),
                                   resources.poolFor(plane->shape()));
}

void ChainResult::fetch(UMatScopePicture which, const CallerImage& into) {
    std::shared_ptr<Plane> plane;
    runAndStore(m_engine, [&] {
        plane = which == UMatScopeLabels ? m_evaluation.labelPlane(connectivityOf(m_link->measuring.values))
                                         : imageInCallersOrder();
        into.fill(m_engine, *plane, m_device);
    });
}

const std::vector<UMatScopeColumn>& ChainResult::columns() {
    const Table& objects = table();
    if (!m_columns.empty())
        return m_columns;
    const std::optional<PixelSize>& pixel = m_evaluation.request().source.measurand.pixelSize;
    const std::size_t measured = objects.columns.size();
    const std::size_t rows = objects.size;
    m_cells.resize((measured + 2) * rows);
    const auto cellsOf = [&](std::size_t column) { return m_cells.data() + column * rows; };
    // Further columns take as long as copying many kilobytes does.
    inBands(static_cast<int>(rows), objects.runs.all.empty() ? 128 : 16 << 10, [&](int first, int end) {
        std::vector<double> values(measured);
        for (int row = first; row < end; ++row) {
            objects.read(row, values);
            cellsOf(0)[row] = row + 1;
            for (std::size_t column = 0; column < measured; ++column)
                cellsOf(column + 1)[row] = values[column];
            cellsOf(measured + 1)[row] = pixel ? values[areaColumn] * pixel->width * pixel->height : NAN;
        }
    });
    m_columns.push_back({"id", cellsOf(0), 1});
    for (const Column& column : objects.columns)
        m_columns.push_back({column.name.c_str(), cellsOf(m_columns.size()), column.decimals == 0 ? 1 : 0});
    if (pixel)
        m_columns.push_back({"calibrated_area", cellsOf(measured + 1), 0});
    m_columns.emplace_back();
    return m_columns;
}

const std::vector<const char*>& ChainResult::notices() {
    if (m_notices.empty()) {
        std::ranges::transform(m_evaluation.report().notices, std::back_inserter(m_notices),
                               [](const std::string& text) { return text.c_str(); });
        m_notices.push_back(nullptr);
    }
    return m_notices;
}

} // namespace umatscope
