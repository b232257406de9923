#include "gui/cli/BatchLog.h"

#include "gui/cli/CommandText.h"
#include "gui/cli/Console.h"
#include "gui/cli/Csv.h"
#include "gui/cli/ObjectCsv.h"
#include "gui/core/Format.h"

#include <QJsonArray>

namespace umatscope {
namespace {

constexpr std::string_view valuesHeading =
    "file,page,channel,result,method,type,thresh,bounds,objects,notices,error,command\r\n";

std::string valuesRow(const QJsonObject& row, const QJsonValue& command = {}) {
    const auto text = [&](const QJsonValue& value) {
        return value.isString() ? textCell(value.toString()) : value.toVariant().toString();
    };
    const auto list = [&](const QJsonValue& value) {
        return value.toArray().isEmpty() ? "" : textCell(value.toVariant().toStringList().join(' '));
    };
    const QJsonValue bounds = row.contains("range") ? row["range"]
                              : row.contains("hsv") ? row["hsv"]
                                                    : row["thresholds"];
    return (QStringList{text(row["input"]), text(row["page"]), text(row["channel"]), text(row["output"]),
                        text(row.contains("local") ? row["local"]["method"] : row["method"]), text(row["type"]),
                        text(row["thresh"]), list(bounds), text(row["objects"]), list(row["notices"]),
                        text(row["error"]), text(command)}
                .join(',') +
            "\r\n")
        .toStdString();
}

} // namespace

BatchLog::BatchLog(const Options& options)
    : m_options(options), m_objects(options.objects, objectHeading()), m_values(options.values, valuesHeading) {}

void BatchLog::tell(const RunRow& row) {
    hold(row);
    release();
}

void BatchLog::hold(const RunRow& row) {
    const QJsonObject json =
        m_options.json || !m_options.values.empty() ? runJson(row.subject, row.report, row.output) : QJsonObject();
    m_objects.add(row.objects);
    if (!m_options.values.empty()) {
        std::vector<std::string> command = row.command;
        if (!row.output.empty())
            command.insert(command.end(), {"-o", row.output});
        m_values.add(valuesRow(json, shellLine(command)));
    }
    m_heldReplacesFile = m_heldReplacesFile || row.replacesFile;
    Line& line =
        m_held.emplace_back(Line{m_options.json ? jsonLine(json) : runLine(row.subject, row.report, row.output)});
    std::ranges::copy_if(row.report.notices, std::back_inserter(line.notices), [&](const std::string& notice) {
        return !m_options.json && m_noticed.emplace(row.subject.path, notice).second;
    });
}

void BatchLog::release() {
    for (BatchTable* table : {&m_objects, &m_values}) {
        table->keep();
        if (m_heldReplacesFile)
            table->retireOldFile();
    }
    m_heldReplacesFile = false;
    for (const Line& line : std::exchange(m_held, {})) {
        m_options.json ? printJsonLine(line.text) : printLine(line.text);
        for (const std::string& notice : line.notices)
            printError("notice: " + qs(notice));
    }
}

void BatchLog::drop() {
    m_held.clear();
    m_heldReplacesFile = false;
    m_objects.takeBack();
    m_values.takeBack();
}

void BatchLog::fail(const Path& input, const Failure& failure) {
    drop();
    printError(failure.fullText());
    const QJsonObject json{{"input", pathText(input)}, {"output", QJsonValue()}, {"error", failure.message}};
    if (m_options.jsonErrors)
        printJson(json);
    m_values.add(valuesRow(json));
    m_values.keep();
    ++m_failures;
}

bool BatchLog::saveTables() {
    bool areSaved = true;
    for (BatchTable* table : {&m_objects, &m_values}) {
        try {
            table->commit();
        } catch (const Error& error) {
            printError(error.what());
            areSaved = false;
        }
    }
    return areSaved;
}

} // namespace umatscope
