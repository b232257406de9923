#include "tests/support/Watching.h"

#include <QCoreApplication>
#include <QJsonDocument>
#include <fmt/format.h>

#include <fstream>

#include "engine/platform/System.h"

namespace umatscope::test {

QStringList watchedCommand(const QStringList& arguments) {
    static const bool isGpu = (openClDevice().getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_GPU) != 0;
    return QStringList{"env", isGpu ? "OPENCV_OPENCL_DEVICE=:GPU:0" : "OPENCV_OPENCL_DEVICE=:CPU:0",
                       QCoreApplication::applicationDirPath() + "/umatscope-watched" + thisSystem.programSuffix} +
           arguments;
}

QStringList pythonCommand(const QStringList& arguments) {
    return watchedCommand({}).first(2) << qEnvironmentVariable("UMATSCOPE_TEST_PYTHON", "/usr/bin/python3")
                                       << arguments;
}

WatchOrder orderOf(const QStringList& command, const QString& folder) {
    WatchOrder order{.workingFolder = folder.toStdString()};
    for (const QString& word : command)
        order.command.push_back(word.toStdString());
    return order;
}

Finished runWatch(const QStringList& options, const QStringList& command, const QStringList& environment) {
    return runUmatscope(QStringList{"watch"} + options + QStringList{"--"} + command, environment);
}

QList<QJsonObject> recordLines(const QString& path, const QString& event) {
    QList<QJsonObject> lines = Finished{0, contentOf(path)}.rows();
    lines.removeIf([&](const QJsonObject& line) { return !event.isEmpty() && line["event"] != event; });
    return lines;
}

QList<QJsonObject> summaryRows(const QString& kind, const QStringList& records) {
    QList<QJsonObject> rows = runUmatscope(QStringList{"summary", "--json"} + records).rows();
    rows.removeIf([&](const QJsonObject& row) { return row["kind"] != kind; });
    return rows;
}

QList<std::pair<QString, QString>> captureFiveFilters(const Scratch& scratch, int width) {
    // Which kernels OpenCV takes depends on the device.
    const QStringList command = watchedCommand({"five", QString::number(width)});
    runWatch({"--record", scratch.path("five.jsonl")}, command);
    QMap<QString, QString> kernels;
    for (const QJsonObject& launch : recordLines(scratch.path("five.jsonl"), "launch"))
        kernels[launch["function"].toString().mid(4)] = launch["kernel"].toString();
    QStringList options;
    QList<std::pair<QString, QString>> files;
    for (const auto& [function, kernel] : kernels.asKeyValueRange())
        options << "--capture"
                << kernel + '=' + files.emplace_back(function, scratch.path(function + ".umscapture")).second;
    runWatch(options, command);
    return files;
}

void inflateRecord(const QString& real, const QString& path, int count) {
    std::ofstream out(path.toStdString());
    out << contentOf(real).toStdString();
    const QList<QJsonObject> lines = recordLines(real);
    std::vector<std::string> repeated;
    for (QJsonObject line : lines.mid(lines.size() / 2)) {
        line.remove("start_ms");
        line.remove("device_start_ms");
        line.remove("wait_start_ms");
        line.remove("wait_ms");
        if (line.value("event") != "build" && line.value("origin").toString("memory") == "memory" &&
            !line.value("hid_compile").toBool())
            repeated.push_back(QJsonDocument(line).toJson(QJsonDocument::Compact).mid(1).toStdString());
    }
    double ms = lines.last()["start_ms"].toDouble();
    for (qsizetype i = lines.size(); i < count; ++i) {
        ms += 0.125;
        out << fmt::format(R"({{"start_ms":{},"device_start_ms":{},{})", ms, ms, repeated.at(i % repeated.size()))
            << '\n';
    }
}

} // namespace umatscope::test
