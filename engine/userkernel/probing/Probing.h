#pragma once

#include "engine/chain/Engine.h"
#include "engine/userkernel/binding/ItemGrid.h"
#include "engine/userkernel/probing/ProbeOrder.h"

namespace umatscope {

/// An expression's value in every work-item, just after its line first ran.
struct ProbedValues {
    /// Of f32, with NaN where the line never ran. Three lanes are channels, and any others lie side by side.
    Image values;
    /// The same with the size of the result, so that each pixel shows its work-item.
    Image picture;
};

/// What the work-item of one pixel did.
struct FollowedItem {
    WorkItem item{};
    /// The pixels that it stands for.
    Rect area;
    std::vector<LineNote> notes;
    std::vector<std::string> leftOut;
};

struct ItemOfPass {
    std::size_t pass = 0;
    WorkItem item{};
};

/// Reads "LINE:EXPRESSION".
std::optional<ProbeOrder> parseProbe(std::string_view text);

// Both launch a copy of the request's kernel on its device, and leave its result alone. They throw Error.
ProbedValues probeExpression(Engine& engine, const Request& request, const ProbeOrder& order);
/// A work-item that Check has named need not lie on the picture, so it can be given for its pass.
FollowedItem followPixel(Engine& engine, const Request& request, int x, int y,
                         const std::optional<ItemOfPass>& exactly = {});

} // namespace umatscope
