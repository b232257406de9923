#include "engine/Analysis.h"

#include "engine/Workspace.h"
#include "engine/base/Stopwatch.h"

namespace umatscope {

bool Analysis::update(const Request& request, Workspace* workspace, ProgramCache& cache) {
    const Rect region = request.region.value_or(Rect{0, 0, request.image.width(), request.image.height()});
    const Image pixels = request.image.view(region);
    if (pixels.isSame(m_counted))
        return false;

    const Stopwatch stopwatch;
    CountedHistogram counted;
    if (workspace != nullptr) {
        auto [histogram, lookup] = workspace->histogram().count(cache, workspace->source().view(region));
        counted = {std::move(histogram), lookup, stopwatch.ms() - lookup.ms};
    } else {
        counted = {hostHistogram(pixels), std::nullopt, stopwatch.ms()};
    }
    m_histogram = std::make_shared<const CountedHistogram>(std::move(counted));
    m_counted = pixels;
    m_chosen.clear();
    return true;
}

const AutoThresh& Analysis::choose(const AutoMethod& method) {
    if (!m_chosen.contains(&method))
        m_chosen.emplace(&method, chooseThresh(method, m_histogram->histogram));
    return m_chosen.at(&method);
}

} // namespace umatscope
