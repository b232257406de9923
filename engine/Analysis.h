#pragma once

#include "engine/Report.h"
#include "engine/Request.h"

#include <map>

namespace umatscope {

class ProgramCache;
class Workspace;

/// The histogram of a request's pixels and what the methods make of it, each worked out only once.
class Analysis {
public:
    /// Counts on the workspace, which must hold the image, or on the host if it is null.
    /// Tells whether there was anything to count.
    bool update(const Request& request, Workspace* workspace, ProgramCache& cache);

    const std::shared_ptr<const CountedHistogram>& histogram() const { return m_histogram; }

    /// Throws if the method has no answer.
    const AutoThresh& choose(const AutoMethod& method);

private:
    Image m_counted;
    std::shared_ptr<const CountedHistogram> m_histogram;
    std::map<const AutoMethod*, AutoThresh> m_chosen;
};

} // namespace umatscope
