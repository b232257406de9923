#include "engine/batch/BatchLog.h"

#include "engine/base/Text.h"
#include "engine/batch/ObjectCsv.h"
#include "engine/recipe/CommandText.h"

#include <fmt/core.h>

namespace umatscope {
namespace {

constexpr std::string_view valuesHeading =
    "file,page,channel,result,method,type,thresh,bounds,objects,notices,error,command\r\n";

std::string optionalCell(const std::string& text) {
    return text.empty() ? "" : textCell(text);
}

std::string valuesRow(const RunRow& row) {
    const Values values = row.report.selection();
    const Step& selector = row.report.selector().step;
    // A selection is named by its trigger where that is a word, and bounded by its list of numbers.
    const std::string method = values.find(key::method)
                                   .value_or(selector.operation->runsApart()
                                                 ? ""
                                                 : values.find<std::string>(selector.operation->trigger).value_or(""));
    std::string bounds;
    for (const auto& [name, value] : selector.values.entries())
        bounds = std::holds_alternative<NumberList>(value) ? replaced(valueText(value), ",", " ") : bounds;
    std::vector<std::string> command = row.command;
    if (!row.output.empty())
        command.insert(command.end(), {"-o", row.output.string()});
    return fmt::format("{},{},{},{},{},{},{},{},{},{},,{}\r\n", textCell(row.subject.path.string()), row.subject.page,
                       textCell(row.subject.channel), optionalCell(row.output.string()), optionalCell(method),
                       optionalCell(valueText(values[key::type])), valueText(values[key::thresh]), optionalCell(bounds),
                       row.report.objects() ? std::to_string(*row.report.objects()) : "",
                       optionalCell(join(row.report.notices, " ")), textCell(shellLine(command)));
}

} // namespace

BatchLog::BatchLog(const BatchOrder& order, BatchListener& listener)
    : m_order(order), m_listener(listener), m_objects(order.objects, objectHeading()),
      m_values(order.values, valuesHeading) {}

void BatchLog::tell(const RunRow& row) {
    hold(row);
    release();
}

void BatchLog::hold(const RunRow& row) {
    m_objects.add(row.objects);
    if (!m_order.values.empty())
        m_values.add(valuesRow(row));
    m_heldReplacesFile = m_heldReplacesFile || row.replacesFile;
    Line& line =
        m_held.emplace_back(Line{m_listener.describe(row), row.objects.empty() ? std::nullopt : row.report.objects()});
    std::ranges::copy_if(row.report.notices, std::back_inserter(line.notices),
                         [&](const std::string& notice) { return m_noticed.emplace(row.subject.path, notice).second; });
}

void BatchLog::release() {
    for (BatchTable* table : {&m_objects, &m_values}) {
        table->keep();
        if (m_heldReplacesFile)
            table->retireOldFile();
    }
    m_heldReplacesFile = false;
    for (const Line& line : std::exchange(m_held, {})) {
        m_listener.tell(line.text, line.notices);
        if (line.objects)
            m_objectCount = m_objectCount.value_or(0) + *line.objects;
    }
}

void BatchLog::drop() {
    m_held.clear();
    m_heldReplacesFile = false;
    m_objects.takeBack();
    m_values.takeBack();
}

void BatchLog::fail(const Path& input, const Error& error) {
    drop();
    m_listener.fail(input, error);
    m_values.add(fmt::format("{},,,,,,,,,,{},\r\n", textCell(input.string()), textCell(error.what())));
    m_values.keep();
    ++m_failures;
}

bool BatchLog::saveTables() {
    bool areSaved = true;
    for (BatchTable* table : {&m_objects, &m_values}) {
        try {
            table->commit();
        } catch (const Error& error) {
            m_listener.fail({}, error);
            areSaved = false;
        }
    }
    return areSaved;
}

} // namespace umatscope
