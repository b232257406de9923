#pragma once

#include "engine/base/Json.h"
#include "engine/watch/WatchFolder.h"

#include <QProcess>
#include <QTimer>

#include <deque>

namespace umatscope {

/// A process of the watched program's own Python, which repeats its calls and reads its source. It starts at the
/// first request. engine/watch/python/repeats.py is its other side.
class ScriptHelper : public QObject {
public:
    /// Its argument is an object, or a text that says why there is no answer.
    using Receiver = std::function<void(const Json& answer)>;

    explicit ScriptHelper(const WatchFolder& folder);
    ~ScriptHelper() override;

    /// `process` is one of the program's. A request replaces a waiting one of the same kind.
    void ask(std::uint32_t process, const Json& request, Receiver receive);

private:
    struct Request {
        std::uint32_t process = 0;
        Json json;
        Receiver receive;
    };

    void sendNext();
    void start(std::uint32_t process);
    void answer(const Json& answer);

    const WatchFolder& m_folder;
    QProcess m_process;
    std::deque<Request> m_waiting;
    Receiver m_receive;
    /// It runs while a request waits behind another.
    QTimer m_patience;
};

} // namespace umatscope
