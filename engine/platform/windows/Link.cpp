#include "engine/platform/Link.h"

#include "engine/platform/Error.h"
#include "engine/platform/windows/Win32.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdlib>
#include <fmt/format.h>

namespace umatscope {
namespace {

/// The sender keeps a copy of each attached handle, which the receiver takes out of its process.
struct Envelope {
    std::uint64_t length = 0;
    DWORD sender = 0;
    DWORD fileCount = 0;
    std::array<int, Link::mostFiles> files{};
};

/// The bytes that a read or a write has moved. Nothing if it has failed, or was given up after that time.
template <class Start>
std::optional<DWORD> transfer(const Handle& pipe, DWORD patienceMs, const Start& start) {
    const Handle done = adopt(CreateEventW(nullptr, TRUE, FALSE, nullptr));
    OVERLAPPED request{};
    request.hEvent = nativeOf(done);
    if (start(&request) == 0 && GetLastError() != ERROR_IO_PENDING)
        return std::nullopt;
    if (WaitForSingleObject(nativeOf(done), patienceMs) == WAIT_TIMEOUT)
        CancelIoEx(nativeOf(pipe), &request);
    DWORD moved = 0;
    return GetOverlappedResult(nativeOf(pipe), &request, &moved, TRUE) != 0 ? std::optional(moved) : std::nullopt;
}

std::optional<DWORD> readSome(const Handle& pipe, char* bytes, std::size_t size, DWORD patienceMs) {
    return transfer(pipe, patienceMs,
                    [&](OVERLAPPED* request) { return ReadFile(nativeOf(pipe), bytes, size, nullptr, request); });
}

bool readExactly(const Handle& pipe, char* bytes, std::size_t size) {
    for (std::size_t have = 0; have < size;) {
        const std::optional<DWORD> got = readSome(pipe, bytes + have, size - have, INFINITE);
        if (!got)
            return false;
        have += *got;
    }
    return true;
}

} // namespace

std::pair<Link, Handle> Link::forChild() {
    static std::atomic<int> made;
    constexpr DWORD bufferBytes = 1 << 18;
    const std::wstring name = wide(fmt::format(R"(\\.\pipe\umatscope-{}-{})", GetCurrentProcessId(), ++made));
    // It has one instance, so nobody else can connect once we have.
    Handle ours =
        adopt(CreateNamedPipeW(name.c_str(), PIPE_ACCESS_DUPLEX | FILE_FLAG_OVERLAPPED | FILE_FLAG_FIRST_PIPE_INSTANCE,
                               PIPE_REJECT_REMOTE_CLIENTS, 1, bufferBytes, bufferBytes, 0, nullptr));
    Handle theirs =
        ours ? openShared(name, GENERIC_READ | GENERIC_WRITE, OPEN_EXISTING, FILE_FLAG_OVERLAPPED) : Handle();
    if (!theirs)
        throw Error("cannot connect two processes: " + systemErrorText());
    return {Link(std::move(ours)), std::move(theirs)};
}

Link Link::toParent() {
    const char* number = std::getenv(linkVariable);
    return Link(Handle(number != nullptr ? std::stoi(number) : -1));
}

bool Link::send(std::string_view bytes, const std::vector<int>& files) const {
    Envelope envelope{bytes.size(), GetCurrentProcessId(), static_cast<DWORD>(std::min(files.size(), mostFiles))};
    std::vector<Handle> copies;
    for (std::size_t i = 0; i < envelope.fileCount; ++i)
        envelope.files.at(i) = copies.emplace_back(duplicate(nativeOf(files[i]))).get();
    const std::string framed = std::string(reinterpret_cast<const char*>(&envelope), sizeof(envelope)).append(bytes);
    const bool isSent = transfer(m_socket, INFINITE, [&](OVERLAPPED* request) {
                            return WriteFile(nativeOf(m_socket), framed.data(), framed.size(), nullptr, request);
                        }) == framed.size();
    if (isSent)
        std::ranges::for_each(copies, &Handle::release);
    return isSent;
}

bool Link::waitForMessage(std::chrono::milliseconds patience) const {
    // A read of no bytes ends when there are some.
    if (char none = 0; patience.count() > 0)
        readSome(m_socket, &none, 0, patience.count());
    DWORD waiting = 0;
    return PeekNamedPipe(nativeOf(m_socket), nullptr, 0, nullptr, &waiting, nullptr) == 0 || waiting > 0;
}

std::optional<Link::Message> Link::receive() const {
    Envelope envelope;
    if (!readExactly(m_socket, reinterpret_cast<char*>(&envelope), sizeof(envelope)) || envelope.length > mostBytes ||
        envelope.fileCount > mostFiles)
        return std::nullopt;
    Message received;
    const Handle sender =
        envelope.fileCount > 0 ? adopt(OpenProcess(PROCESS_DUP_HANDLE, FALSE, envelope.sender)) : Handle();
    for (std::size_t i = 0; i < envelope.fileCount; ++i) {
        HANDLE ours = nullptr;
        DuplicateHandle(nativeOf(sender), LongToHandle(envelope.files.at(i)), GetCurrentProcess(), &ours, 0, FALSE,
                        DUPLICATE_SAME_ACCESS | DUPLICATE_CLOSE_SOURCE);
        received.files.push_back(adopt(ours));
    }
    received.bytes.resize(envelope.length);
    if (!readExactly(m_socket, received.bytes.data(), envelope.length))
        return std::nullopt;
    return received;
}

} // namespace umatscope
