#include "tests/support/Native.h"
#include "engine/platform/Children.h"
#include "engine/platform/Error.h"
#include "engine/platform/windows/Win32.h"

namespace umatscope::test {

void sendSignal(const QProcess& process, int /*signal*/) {
    askToEnd(static_cast<int>(process.processId()));
}

std::shared_ptr<void> limitFileSize(std::size_t /*bytes*/) {
    throw Error("Windows has no limit on the size of a process's files");
}

QString fileOfImgproc() {
    return QString::fromStdWString(fileOf(GetModuleHandleW(L"libopencv_imgproc.dll")));
}

} // namespace umatscope::test
