#include "engine/platform/Guest.h"

#include "engine/platform/windows/Win32.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <cxxabi.h>
#include <dbghelp.h>
#include <memory>
#include <span>

namespace umatscope {
namespace {

template <class T>
const T* inImage(std::uintptr_t base, DWORD offset) {
    return reinterpret_cast<const T*>(base + offset); // NOLINT(performance-no-int-to-ptr)
}

/// The offset of the function that holds the address. The compiler can have moved a part of it elsewhere.
DWORD functionStart(std::uintptr_t base, std::uintptr_t address) {
    DWORD64 ignored = 0;
    const RUNTIME_FUNCTION* part = RtlLookupFunctionEntry(address, &ignored, nullptr);
    while (part != nullptr) {
        // Its unwinding data has the flags in its first byte, and counts its codes in the third.
        const auto* data = inImage<std::uint8_t>(base, part->UnwindData);
        if ((data[0] >> 3U & UNW_FLAG_CHAININFO) == 0)
            return part->BeginAddress;
        part = inImage<RUNTIME_FUNCTION>(base, part->UnwindData + 4 + 2 * ((data[2] + 1U) & ~1U));
    }
    return 0;
}

/// In an incrementally linked file, as Microsoft's debug builds are, an export is a jump to its function.
bool leadsTo(std::uintptr_t base, DWORD entry, DWORD function) {
    constexpr std::uint8_t jump = 0xe9;
    std::int32_t distance = 0;
    if (*inImage<std::uint8_t>(base, entry) == jump)
        std::memcpy(&distance, inImage<char>(base, entry + 1), sizeof(distance));
    return entry == function || (distance != 0 && entry + 5 + distance == function);
}

/// Null unless the file exports that function.
const char* exportedName(std::uintptr_t base, DWORD function) {
    const auto* headers = inImage<IMAGE_NT_HEADERS>(base, inImage<IMAGE_DOS_HEADER>(base, 0)->e_lfanew);
    const IMAGE_DATA_DIRECTORY& place = headers->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_EXPORT];
    if (place.Size == 0 || function == 0)
        return nullptr;
    const auto* exports = inImage<IMAGE_EXPORT_DIRECTORY>(base, place.VirtualAddress);
    for (DWORD i = 0; i < exports->NumberOfNames; ++i) {
        const WORD ordinal = inImage<WORD>(base, exports->AddressOfNameOrdinals)[i];
        if (leadsTo(base, inImage<DWORD>(base, exports->AddressOfFunctions)[ordinal], function))
            return inImage<char>(base, inImage<DWORD>(base, exports->AddressOfNames)[i]);
    }
    return nullptr;
}

std::string demangled(const char* name) {
    if (*name == '?') {
        // DbgHelp serves one thread at a time.
        static SRWLOCK lock = SRWLOCK_INIT;
        std::array<char, 1024> plain{};
        AcquireSRWLockExclusive(&lock);
        UnDecorateSymbolName(name, plain.data(), plain.size(), UNDNAME_NAME_ONLY);
        ReleaseSRWLockExclusive(&lock);
        return plain.data();
    }
    const std::unique_ptr<char, void (*)(void*)> plain(abi::__cxa_demangle(name, nullptr, nullptr, nullptr), std::free);
    return plain ? plain.get() : name;
}

} // namespace

int currentProcessId() {
    return static_cast<int>(GetCurrentProcessId());
}

int currentThreadId() {
    return static_cast<int>(GetCurrentThreadId());
}

// The C library would give it in the code page of the watched program.
std::optional<std::string> environmentText(const char* name) {
    if (GetEnvironmentVariableW(wide(name).c_str(), nullptr, 0) == 0)
        return std::nullopt;
    return narrow(wideAnswer(
        [&](wchar_t* buffer, DWORD room) { return GetEnvironmentVariableW(wide(name).c_str(), buffer, room); }));
}

void* createSpool(const std::string& stem, std::size_t bytes) {
    // The layer's thread and its hooks outlive a loader that unloads it.
    HMODULE layer = nullptr;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                       reinterpret_cast<const wchar_t*>(&createSpool), &layer);
    // Windows soon gives an ended process's number to another.
    LARGE_INTEGER now{};
    QueryPerformanceCounter(&now);
    const std::wstring path = wide(stem + '-' + std::to_string(now.QuadPart));
    Handle file = openShared(path, GENERIC_READ | GENERIC_WRITE, CREATE_NEW, FILE_ATTRIBUTE_TEMPORARY);
    if (!file)
        return nullptr;
    // The handle holds this lock until the process ends, however that happens, and the collector tries it.
    tryLock(file, 0, 1, true);
    const Handle section = adopt(CreateFileMappingW(nativeOf(file), nullptr, PAGE_READWRITE, 0, bytes, nullptr));
    void* memory = MapViewOfFile(nativeOf(section), FILE_MAP_WRITE, 0, 0, bytes);
    MoveFileExW(path.c_str(), (path + (memory != nullptr ? L".spool" : L".failed")).c_str(), 0);
    file.release();
    return memory;
}

bool claimFile(const std::string& path) {
    return static_cast<bool>(openShared(wide(path), GENERIC_WRITE, CREATE_NEW));
}

void fillClaim(const std::string& claim, const std::string& name, const std::vector<std::string_view>& pieces) {
    // Not every file system has links, so the claim stays empty.
    const std::wstring partial = wide(claim + "-part");
    const auto writeAllPieces = [&](const Handle& file) {
        return std::ranges::all_of(pieces, [&](std::string_view piece) { return writeAll(file.get(), piece); });
    };
    if (writeAllPieces(openShared(partial, GENERIC_WRITE, CREATE_ALWAYS)))
        MoveFileExW(partial.c_str(), wide(name).c_str(), 0);
}

bool startQuietThread(void* (*run)(void*), void* argument) {
    using Job = std::pair<decltype(run), void*>;
    const auto start = [](void* held) -> DWORD {
        const std::unique_ptr<Job> job(static_cast<Job*>(held));
        job->first(job->second);
        return 0;
    };
    return static_cast<bool>(adopt(CreateThread(nullptr, 0, start, new Job(run, argument), 0, nullptr)));
}

// A DLL's own atexit runs only while it is detached, after the system has ended the other threads.
bool callAtExit(void (* /*run*/)()) {
    return false;
}

bool hasExitEndedThreads() {
    static const auto isShuttingDown = reinterpret_cast<BOOLEAN(NTAPI*)()>(
        reinterpret_cast<void (*)()>(GetProcAddress(GetModuleHandleW(L"ntdll.dll"), "RtlDllShutdownInProgress")));
    return isShuttingDown != nullptr && isShuttingDown() != 0;
}

// Windows has no fork.
void callAroundFork(void (* /*before*/)(), void (* /*inParent*/)(), void (* /*inChild*/)()) {}

Symbol symbolAt(std::uintptr_t address) {
    HMODULE module = nullptr;
    if (GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
                           inImage<wchar_t>(address, 0), &module) == 0)
        return {};
    const auto base = reinterpret_cast<std::uintptr_t>(module);
    std::wstring file = fileOf(module);
    Symbol symbol{.file = narrow(file), .addressInFile = address - base};
    CharLowerW(file.data());
    if (const std::string name = narrow(file.substr(file.rfind('\\') + 1)); module != GetModuleHandleW(nullptr))
        symbol.library = name.substr(name.starts_with("lib") ? 3 : 0);
    for (const char* library : {"opencl.dll", "ntdll.dll", "kernel32.dll", "msvcrt.dll", "ucrtbase.dll"})
        symbol.isSystems = symbol.isSystems || symbol.library == library;
    if (const char* name = exportedName(base, functionStart(base, address))) {
        symbol.function = demangled(name);
        symbol.isInNamespaceCv = symbol.function.starts_with("cv::");
    }
    return symbol;
}

void unwindStack(bool (*visit)(void* context, std::uintptr_t address, std::uintptr_t frame), void* context) {
    CONTEXT registers{};
    RtlCaptureContext(&registers);
    do {
        DWORD64 base = 0;
        // Each function that calls another has an entry, unless it was generated at run time.
        RUNTIME_FUNCTION* function = RtlLookupFunctionEntry(registers.Rip, &base, nullptr);
        if (function == nullptr)
            return;
        void* handlerData = nullptr;
        DWORD64 frame = 0;
        RtlVirtualUnwind(UNW_FLAG_NHANDLER, base, registers.Rip, function, &registers, &handlerData, &frame, nullptr);
    } while (visit(context, registers.Rip, registers.Rsp));
}

} // namespace umatscope
