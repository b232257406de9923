#include "engine/ReuseReason.h"

#include "engine/base/Text.h"

#include <fmt/core.h>

namespace umatscope {

std::string reuseReason(const Report& previous, const Report& current) {
    if (!previous.kernel || !current.kernel || previous.kernel->lookup.key != current.kernel->lookup.key)
        return "back to an earlier program";
    std::vector<std::string> changed;
    const auto note = [&](bool differs, const char* what) {
        if (differs)
            changed.emplace_back(what);
    };
    note(current.uploaded, "the image");
    note(!current.local && current.params.thresh != previous.params.thresh, "thresh");
    note(current.params.maxval != previous.params.maxval, "maxval");
    note(!current.local && current.config.local != previous.config.local, "the local size");
    if (current.local && previous.local) {
        note(current.local->window != previous.local->window, "the window");
        note(current.local->offset != previous.local->offset, "the offset");
        note(current.local->k != previous.local->k, "k");
    }
    return changed.empty() ? "nothing changed" : fmt::format("only {} changed", join(changed, " and "));
}

} // namespace umatscope
