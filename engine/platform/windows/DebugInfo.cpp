#include "engine/platform/DebugInfo.h"

#include "engine/platform/windows/Win32.h"

#include <algorithm>
#include <array>
#include <dbghelp.h>
#include <mutex>

// MinGW's header is older than its library.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
DWORD WINAPI SymAddrIncludeInlineTrace(HANDLE, DWORD64);
BOOL WINAPI SymQueryInlineTrace(HANDLE, DWORD64, DWORD, DWORD64, DWORD64, LPDWORD, LPDWORD);
BOOL WINAPI SymGetLineFromInlineContextW(HANDLE, DWORD64, ULONG, DWORD64, PDWORD, PIMAGEHLP_LINEW64);
}
// NOLINTEND(readability-identifier-naming)

namespace umatscope {
namespace {

/// DbgHelp serves one thread at a time.
std::mutex dbgHelpMutex;

/// Where each file is taken to lie. A file's own addresses count from its start.
constexpr DWORD64 imageBase = 0x10000000;

SourcePlace placeOf(const IMAGEHLP_LINEW64& line) {
    return {narrow(line.FileName), static_cast<int>(line.LineNumber)};
}

} // namespace

/// Its address stands for a process, of which DbgHelp only wants that it be unique.
struct DebugInfo::Reader {};

DebugInfo::DebugInfo(const Path& file) : m_reader(std::make_unique<Reader>()) {
    const std::scoped_lock lock(dbgHelpMutex);
    SymSetOptions(SYMOPT_LOAD_LINES | SYMOPT_UNDNAME | SYMOPT_FAIL_CRITICAL_ERRORS | SYMOPT_NO_PROMPTS |
                  SYMOPT_IGNORE_NT_SYMPATH);
    // The standard search would also ask servers for debug information.
    SymInitializeW(m_reader.get(), file.parent_path().c_str(), FALSE);
    SymLoadModuleExW(m_reader.get(), nullptr, file.c_str(), nullptr, imageBase, 0, nullptr, 0);
}

DebugInfo::~DebugInfo() {
    const std::scoped_lock lock(dbgHelpMutex);
    SymCleanup(m_reader.get());
}

std::vector<SourcePlace> DebugInfo::placesAt(std::uint64_t address) const {
    const std::scoped_lock lock(dbgHelpMutex);
    HANDLE process = m_reader.get();
    const DWORD64 code = imageBase + address;
    std::vector<SourcePlace> places;
    IMAGEHLP_LINEW64 line{.SizeOfStruct = sizeof(line)};
    DWORD distance = 0;
    DWORD context = 0;
    DWORD frame = 0;
    const DWORD inlined = SymAddrIncludeInlineTrace(process, code);
    if (inlined > 0 && SymQueryInlineTrace(process, code, 0, code, code, &context, &frame) != 0) {
        for (DWORD i = 0; i < inlined; ++i) {
            if (SymGetLineFromInlineContextW(process, code, context + i, 0, &distance, &line) != 0)
                places.push_back(placeOf(line));
        }
    }
    if (SymGetLineFromAddrW64(process, code, &distance, &line) != 0)
        places.push_back(placeOf(line));
    return places;
}

std::string DebugInfo::functionAt(std::uint64_t address) const {
    const std::scoped_lock lock(dbgHelpMutex);
    SYMBOL_INFO_PACKAGE found{{.SizeOfStruct = sizeof(SYMBOL_INFO), .MaxNameLen = MAX_SYM_NAME}};
    DWORD64 distance = 0;
    // Without debug information, the nearest export is given however far away it is.
    if (SymFromAddr(m_reader.get(), imageBase + address, &distance, &found.si) == 0 ||
        (found.si.Flags & SYMFLAG_EXPORT) != 0)
        return {};
    return found.si.Name;
}

bool isSystemSource(const std::string& file) {
    std::string name = Path(file).generic_string();
    std::ranges::transform(name, name.begin(), [](unsigned char c) { return std::tolower(c); });
    constexpr std::array folders{"/vc/tools/msvc/", "/windows kits/", "/vctools/crt/", "/mingw-w64"};
    return std::ranges::any_of(folders, [&](const char* folder) { return name.find(folder) != std::string::npos; });
}

} // namespace umatscope
