#pragma once

#include "engine/api/CallerImage.h"
#include "engine/image/Channel.h"

namespace umatscope {

/// One run of a chain in the library. It holds its source and its result, and works out all else when that is asked
/// for. Its functions need a Turn.
class ChainResult {
public:
    /// What it needs of its chain, which may end before it does.
    struct Link {
        /// With all its values.
        Step measuring;
        ColourOrder colours;
        /// A result sets it, so that the next run queues the measuring with the other steps.
        bool wereObjectsWanted = false;
    };

    ChainResult(Engine& engine, Evaluation evaluation, std::shared_ptr<Link> link);

    double number(UMatScopeNumber which);
    Shape shapeOf(UMatScopePicture which) const;
    void fetch(UMatScopePicture which, const CallerImage& into);
    std::size_t objectCount() { return table().size; }
    // Both end with a null text.
    const std::vector<UMatScopeColumn>& columns();
    const std::vector<const char*>& notices();

    /// Those of the file that was run.
    int pages = 1;

private:
    const Table& table();
    std::shared_ptr<Plane> imageInCallersOrder();

    Engine& m_engine;
    Evaluation m_evaluation;
    std::shared_ptr<Link> m_link;
    /// Null where the host versions ran.
    DeviceBackend* m_device;
    std::vector<double> m_cells;
    std::vector<UMatScopeColumn> m_columns;
    std::vector<const char*> m_notices;
};

} // namespace umatscope
