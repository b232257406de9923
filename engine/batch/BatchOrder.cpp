#include "engine/batch/BatchOrder.h"

#include "engine/files/Folders.h"

namespace umatscope {

void BatchOrder::addInput(const Path& path) {
    const std::vector<std::string> names = imagesIn(path);
    // A folder without images stays, to fail as an input.
    (names.empty() ? images : folders).push_back(path);
    for (const std::string& name : names)
        images.push_back(path / name);
}

} // namespace umatscope
