#include "tests/support/Native.h"

#include <dlfcn.h>
#include <opencv2/imgproc.hpp>
#include <sys/resource.h>

#include <csignal>

namespace umatscope::test {

void sendSignal(const QProcess& process, int signal) {
    kill(static_cast<pid_t>(process.processId()), signal);
}

std::shared_ptr<void> limitFileSize(std::size_t bytes) {
    rlimit usual{};
    getrlimit(RLIMIT_FSIZE, &usual);
    const rlimit limited{bytes, usual.rlim_max};
    std::signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &limited);
    return {nullptr, [usual](void*) { setrlimit(RLIMIT_FSIZE, &usual); }};
}

QString fileOfImgproc() {
    Dl_info library{};
    dladdr(reinterpret_cast<void*>(&cv::adaptiveThreshold), &library);
    return library.dli_fname;
}

} // namespace umatscope::test
