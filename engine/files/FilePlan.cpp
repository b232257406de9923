#include "engine/files/FilePlan.h"

#include "engine/files/ImageWriter.h"
#include "engine/files/Sidecars.h"
#include "engine/files/Signatures.h"
#include "engine/platform/Error.h"

#include <algorithm>
#include <fmt/format.h>

namespace umatscope {
namespace {

/// Some image formats, such as FITS, begin with pages of text.
bool isForeignData(const Path& path, std::string_view signature) {
    constexpr std::array ourExtensions{"csv", "json", "jsonl"};
    if (std::error_code ignored;
        !is_regular_file(path, ignored) || std::ranges::count(ourExtensions, extensionOf(path)) > 0)
        return false;
    std::string start(std::size_t{1} << 16, 0);
    start.resize(std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start)).gcount());
    return (signature.empty() || !start.starts_with(signature)) &&
           std::ranges::any_of(start, [](unsigned char byte) { return byte < '\t'; });
}

} // namespace

void FilePlan::reads(const Path& path, const std::string& role) {
    if (path.empty())
        return;
    m_roles.emplace(nameToCompare(path), role);
    std::error_code missing;
    if (const auto time = last_write_time(path, missing); !missing)
        m_byTime.emplace(time, Use{path, role});
}

const std::string* FilePlan::roleOf(const Path& path) const {
    if (const auto named = m_roles.find(nameToCompare(path)); named != m_roles.end())
        return &named->second;
    std::error_code missing;
    const auto [first, end] = m_byTime.equal_range(last_write_time(path, missing));
    const auto same = std::find_if(first, end, [&](const auto& use) { return isSameFile(use.second.path, path); });
    return same == end ? nullptr : &same->second.role;
}

void FilePlan::writes(const Path& path, const std::string& role) {
    if (const std::string* other = path.empty() ? nullptr : roleOf(path))
        throw Error(fmt::format("will not overwrite {} {} with {}. Choose another name.", *other, path.string(), role));
    reads(path, role);
}

void FilePlan::writesImage(const Path& path, const std::string& role) {
    writes(path, role);
}

void FilePlan::writesData(const Path& path, const std::string& role, std::string_view signature) {
    writes(path, role);
    if (isImageFile(path))
        throw Error(fmt::format("will not overwrite the image {} with {}. Choose another name.", path.string(), role));
    if (isForeignData(path, signature))
        throw Error(fmt::format("will not overwrite {}, which may be an image, with {}. Choose another name.",
                                path.string(), role));
}

void FilePlan::readsImage(const Path& path, const std::string& role) {
    reads(path, role);
    for (const Path& sidecar : sidecarsOf(path))
        reads(sidecar, "the description of " + role);
}

} // namespace umatscope
