#pragma once

#include <QProcess>

#include <memory>

namespace umatscope::test {

/// On Windows each signal is a request to end.
void sendSignal(const QProcess& process, int signal);

/// While the result lives, a write of this process fails where a file would grow beyond that size. It throws on
/// Windows.
[[nodiscard]] std::shared_ptr<void> limitFileSize(std::size_t bytes);

/// The library of that module of OpenCV which this process has loaded.
QString fileOfImgproc();

} // namespace umatscope::test
