#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace umatscope {

// What the watch's layer needs of the system. It runs inside somebody else's process, so none of this throws, and none
// of it links more than the standard library.

int currentProcessId();
int currentThreadId();
/// In UTF-8.
std::optional<std::string> environmentText(const char* name);

/// Maps a new file of zeros, whose name starts with `stem` and ends in ".spool". On failure it is null, and the name
/// ends in ".failed". See SpoolFile for the other side.
void* createSpool(const std::string& stem, std::size_t bytes);

/// Creates an empty file, and tells whether no other process or thread has come first.
bool claimFile(const std::string& path);
/// Fills a claimed file, and gives it `name` too once it is whole.
void fillClaim(const std::string& claim, const std::string& name, const std::vector<std::string_view>& pieces);

/// A detached thread that takes none of the program's signals. Tells whether it has started.
bool startQuietThread(void* (*run)(void*), void* argument);

/// Has `run` called at the exit, while the other threads and the drivers are still there. False where the system has no
/// such moment for a library.
bool callAtExit(void (*run)());
/// Whether the exit has ended all other threads, wherever they were. Any lock, a driver's too, can then be held for
/// good.
bool hasExitEndedThreads();
/// The three run around each fork, where the system has those.
void callAroundFork(void (*before)(), void (*inParent)(), void (*inChild)());

/// What the loaded libraries say of an address. Each part can be empty.
struct Symbol {
    /// Its file's name after "lib", such as "opencv_core.so.406". It is empty in the program itself.
    std::string library;
    /// It lies in the OpenCL loader or the C library.
    bool isSystems = false;
    /// Demangled, such as "cv::UMat::copyTo(cv::_OutputArray const&) const".
    std::string function;
    bool isInNamespaceCv = false;
    /// The whole name of the file that holds the address, and the address as that file has it.
    std::string file;
    std::uintptr_t addressInFile = 0;
};

Symbol symbolAt(std::uintptr_t address);

/// Hands `visit` each return address on the stack and the start of its frame, from the innermost, until it gives false.
void unwindStack(bool (*visit)(void* context, std::uintptr_t address, std::uintptr_t frame), void* context);

} // namespace umatscope
