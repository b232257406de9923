#include "engine/platform/SharedFile.h"

#include "engine/platform/windows/Win32.h"

namespace umatscope {

std::shared_ptr<void> mapSharedFile(const std::string& path, std::size_t bytes) {
    const Handle file = openShared(wide(path), GENERIC_READ | GENERIC_WRITE, OPEN_ALWAYS, FILE_ATTRIBUTE_TEMPORARY);
    if (!file)
        return nullptr;
    const Handle section = adopt(CreateFileMappingW(nativeOf(file), nullptr, PAGE_READWRITE, 0, bytes, nullptr));
    void* memory = MapViewOfFile(nativeOf(section), FILE_MAP_WRITE, 0, 0, bytes);
    if (memory == nullptr)
        return nullptr;
    return {memory, [](void* pages) { UnmapViewOfFile(pages); }};
}

} // namespace umatscope
