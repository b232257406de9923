#include "gui/files/Input.h"

namespace umatscope {

std::size_t Input::read(void* to, std::size_t count) noexcept {
    const qint64 got = m_stop.stop_requested() ? 0 : m_device.read(static_cast<char*>(to), static_cast<qint64>(count));
    m_readFailed = m_readFailed || got < 0;
    m_hitEnd = m_hitEnd || got < static_cast<qint64>(count);
    return std::max<qint64>(got, 0);
}

void Input::readExactly(void* to, std::size_t count) {
    if (read(to, count) != count)
        throw failure({});
}

void Input::throwIfStopped() const {
    if (m_stop.stop_requested())
        throw Error("cancelled");
}

Error Input::failure(std::string_view complaint) const {
    if (m_readFailed)
        return Error(m_device.errorString().toStdString());
    return m_hitEnd ? cutShort() : damagedFile(std::string(complaint));
}

} // namespace umatscope
