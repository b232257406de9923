#include "engine/platform/SignalRelay.h"
#include "engine/platform/linux/SignalSet.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <algorithm>
#include <array>

namespace umatscope {
namespace {

constexpr std::array endingSignals{SIGINT, SIGTERM, SIGHUP, SIGQUIT};

sigset_t relayedSignals() {
    sigset_t signals;
    sigemptyset(&signals);
    for (const int signal : endingSignals)
        sigaddset(&signals, signal);
    sigaddset(&signals, SIGUSR1);
    sigaddset(&signals, SIGUSR2);
    return signals;
}

sigset_t takenSignals() {
    sigset_t signals = relayedSignals();
    for (const int signal : {SIGCHLD, SIGPIPE, SIGXFSZ})
        sigaddset(&signals, signal);
    return signals;
}

[[noreturn]] void beWitness(int reports) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    prctl(PR_SET_NAME, "signal-witness");
    dup2(reports, 0);
    closefrom(1);
    const sigset_t relayed = relayedSignals();
    for (char signal = 0;;) {
        signal = static_cast<char>(sigwaitinfo(&relayed, nullptr));
        if (signal > 0 && write(0, &signal, 1) != 1)
            _exit(0);
    }
}

} // namespace

SignalRelay::SignalRelay() {
    // An ignored SIGCHLD would take the program's status away.
    std::signal(SIGCHLD, SIG_DFL);
    const sigset_t taken = takenSignals();
    sigset_t usual;
    pthread_sigmask(SIG_BLOCK, &taken, &usual);
    m_usuallyBlocked = bitsOf(usual);
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0)
        return;
    m_reports = Handle(ends[0]);
    const Handle theirs(ends[1]);
    m_witness = fork();
    if (m_witness == 0)
        beWitness(theirs.get());
}

SignalRelay::~SignalRelay() {
    // While its end of the pipe is open it lives, and its number is still its own.
    if (pollfd reports{m_reports.get(), 0, 0}; m_witness > 0 && poll(&reports, 1, 0) == 0)
        kill(m_witness, SIGKILL);
    const sigset_t taken = takenSignals();
    for (const timespec now{}; sigtimedwait(&taken, nullptr, &now) > 0;) {
    }
    const sigset_t usual = signalSetOf(m_usuallyBlocked);
    pthread_sigmask(SIG_SETMASK, &usual, nullptr);
}

bool SignalRelay::reachedTheGroup(int signal) const {
    constexpr int patienceMs = 100;
    char reported = 0;
    for (pollfd reports{m_reports.get(), POLLIN, 0};
         reported != signal && poll(&reports, 1, patienceMs) > 0 && read(m_reports.get(), &reported, 1) == 1;) {
    }
    return reported == signal;
}

bool SignalRelay::relay(std::chrono::milliseconds patience, int program) {
    const sigset_t taken = takenSignals();
    const sigset_t relayed = relayedSignals();
    const timespec moment{0, std::chrono::nanoseconds(patience).count()};
    siginfo_t info{};
    const int signal = sigtimedwait(&taken, &info, &moment);
    if (signal <= 0 || sigismember(&relayed, signal) == 0)
        return false;
    m_wasInterrupted = m_wasInterrupted || (signal == SIGINT && info.si_code == SI_KERNEL);
    if (program != 0 && (!reachedTheGroup(signal) || getpgid(program) != getpgrp()))
        kill(program, signal);
    return std::ranges::count(endingSignals, signal) > 0;
}

} // namespace umatscope
