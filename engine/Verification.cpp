#include "engine/Verification.h"

#include "engine/ops/HostLocal.h"
#include "engine/ops/HostThreshold.h"

namespace umatscope {

std::size_t countHostDifferences(const Image& source, const Outcome& outcome) {
    const Report& report = outcome.report;
    return report.local ? countLocalDifferences(source, report.params, *report.local, outcome.picture)
                        : countThresholdDifferences(source, report.params, outcome.picture);
}

} // namespace umatscope
