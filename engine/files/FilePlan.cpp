#include "engine/files/FilePlan.h"

#include "engine/files/Sidecars.h"
#include "engine/files/Signatures.h"
#include "engine/platform/Error.h"

#include <algorithm>
#include <fmt/format.h>
#include <regex>

namespace umatscope {
namespace {

bool startsAs(DataFile kind, std::string_view start) {
    // A spreadsheet can have saved a table again with a byte order mark, quotes and other separators.
    static const std::regex heading(R"(^[^a-z]{0,4}(file\W{1,3}page\W{1,3}(id|channel)|run\W{1,3}start_ms)\W)");
    const auto has = [&](std::string_view part) { return start.find(part) != std::string_view::npos; };
    switch (kind) {
    case DataFile::Table:
        return std::regex_search(std::string(start.substr(0, 40)), heading);
    case DataFile::Recipe:
        return start.find('{') <= start.find_first_not_of(" \t\r\n\xef\xbb\xbf") && has("\"steps\"") &&
               has("\"format\"");
    case DataFile::Record:
        return start.starts_with("{\"format\":") && start.find("\"event\":") < start.find('\n');
    case DataFile::Trace:
        return start.starts_with('{') && has("\"traceEvents\"");
    case DataFile::Capture:
        return start.starts_with("UMSCAPT\n");
    case DataFile::Snapshot:
        return start.starts_with("UMSSNAP\n");
    case DataFile::Kernel:
        // Some image formats, such as FITS, begin with pages of text.
        return std::ranges::none_of(start, [](unsigned char byte) { return byte < '\t'; });
    }
    return false;
}

bool holdsAnotherKind(const Path& path, DataFile kind) {
    if (std::error_code ignored; !is_regular_file(path, ignored) || file_size(path, ignored) == 0)
        return false;
    std::string start(std::size_t{1} << 16, 0);
    start.resize(std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start)).gcount());
    return !startsAs(kind, start);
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

void FilePlan::writesData(const Path& path, const std::string& role, DataFile kind) {
    writes(path, role);
    if (isImageFile(path))
        throw Error(fmt::format("will not overwrite the image {} with {}. Choose another name.", path.string(), role));
    if (holdsAnotherKind(path, kind))
        throw Error(fmt::format("will not overwrite {} with {}, since it holds something else. Choose another name.",
                                path.string(), role));
}

void FilePlan::readsImage(const Path& path, const std::string& role) {
    reads(path, role);
    for (const Path& sidecar : sidecarsOf(path))
        reads(sidecar, "the description of " + role);
}

} // namespace umatscope
