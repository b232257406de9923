#include "gui/program/live/ScriptHelper.h"

#include "engine/watch/ProgramsPython.h"
#include "engine/watch/live/CallNote.h"
#include "gui/core/Format.h"

namespace umatscope {

ScriptHelper::ScriptHelper(const WatchFolder& folder) : m_folder(folder) {
    m_process.setStandardErrorFile(QProcess::nullDevice());
    m_patience.setSingleShot(true);
    m_patience.setInterval(10'000);
    connect(&m_patience, &QTimer::timeout, &m_process, &QProcess::kill);
    connect(&m_process, &QProcess::readyReadStandardOutput, this, [this] {
        // A program's own sitecustomize can print before our script starts.
        while (m_process.canReadLine()) {
            if (const Json line = Json::parse(m_process.readLine().toStdString(), nullptr, false); line.is_object())
                answer(line);
        }
    });
    connect(&m_process, &QProcess::finished, this,
            [this] { answer("the program's Python ended before it had answered"); });
    connect(
        &m_process, &QProcess::errorOccurred, this,
        [this](QProcess::ProcessError error) {
            if (error == QProcess::FailedToStart)
                answer("the program's Python did not start");
        },
        Qt::QueuedConnection);
}

ScriptHelper::~ScriptHelper() {
    m_process.disconnect(this);
    m_process.kill();
    m_process.waitForFinished();
}

void ScriptHelper::ask(std::uint32_t process, const Json& request, Receiver receive) {
    std::erase_if(m_waiting, [&](const Request& each) { return each.json.begin().key() == request.begin().key(); });
    m_waiting.push_back({process, request, std::move(receive)});
    if (!m_receive)
        sendNext();
    else if (!m_patience.isActive())
        m_patience.start();
}

void ScriptHelper::start(std::uint32_t process) {
    const Spawn spawn = spawnOfProgramsPython(m_folder, m_folder.repeats(), process, "repeats.py");
    QProcessEnvironment environment;
    for (const auto& [name, value] : spawn.environment)
        environment.insert(qs(name), qs(value.value_or("")));
    for (const char* name : {captureVariable, trialsVariable, snapshotVariable})
        environment.remove(name);
    environment.insert(spoolVariable, pathText(m_folder.spools()));
    environment.insert(repeatsVariable, "1");
    QStringList words;
    std::ranges::transform(spawn.command, std::back_inserter(words), qs);
    m_process.setProcessEnvironment(environment);
    m_process.start(words.first(), words.mid(1));
}

void ScriptHelper::sendNext() {
    if (m_waiting.empty() || m_receive)
        return;
    const Request next = std::move(m_waiting.front());
    m_waiting.pop_front();
    m_receive = next.receive;
    try {
        if (m_process.state() == QProcess::NotRunning)
            start(next.process);
        m_process.write(QByteArray::fromStdString(jsonText(next.json) + '\n'));
    } catch (const Error& error) {
        answer(error.what());
    }
}

void ScriptHelper::answer(const Json& answer) {
    m_patience.stop();
    if (const Receiver receive = std::exchange(m_receive, nullptr))
        receive(answer);
    sendNext();
}

} // namespace umatscope
