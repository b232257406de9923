#include "gui/core/ProductProgram.h"

#include "gui/core/Format.h"
#include "gui/core/files/Files.h"

#include <QProcess>

namespace umatscope {

Json messageIn(const QByteArray& line) {
    const Json message = Json::parse(line.toStdString(), nullptr, false);
    return message.is_object() ? message : Json::object();
}

std::vector<Json> runProduct(const std::vector<std::string>& arguments,
                             const std::map<std::string, std::string>& variables,
                             const std::function<bool()>& isStopped) {
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert(progressVariable, "1");
    for (const auto& [name, value] : variables)
        environment.insert(qs(name), qs(value));
    QStringList words;
    std::ranges::transform(arguments, std::back_inserter(words), qs);
    QProcess process;
    process.setProcessEnvironment(environment);
    process.start(productProgram(), words);
    while (process.state() != QProcess::NotRunning && !process.waitForFinished(50)) {
        if (isStopped && isStopped())
            process.kill();
    }
    if (process.exitStatus() != QProcess::NormalExit || process.exitCode() != 0 ||
        process.error() == QProcess::FailedToStart) {
        std::string cause = process.errorString().toStdString();
        for (const QByteArray& line : process.readAllStandardError().split('\n'))
            cause = messageIn(line).value("error", cause);
        throw Error(cause);
    }
    std::vector<Json> rows;
    while (process.canReadLine())
        rows.push_back(Json::parse(process.readLine().toStdString()));
    return rows;
}

CacheComparison compareCacheLevels(const Recipe& recipe, const std::function<bool()>& isStopped) {
    return CacheComparison::measure(recipe, defaultSample, [&](const auto& arguments, const auto& variables) {
        return runProduct(arguments, variables, isStopped);
    });
}

} // namespace umatscope
