#include "engine/batch/BatchLog.h"

#include "engine/base/Bytes.h"
#include "engine/base/Text.h"
#include "engine/batch/output/ObjectCsv.h"
#include "engine/files/video/Video.h"
#include "engine/recipe/CommandText.h"

#include <fmt/format.h>

namespace umatscope {
namespace {

constexpr std::string_view valuesHeading =
    "file,page,channel,result,method,type,thresh,bounds,objects,notices,error,command";

std::string optionalCell(const std::string& text) {
    return text.empty() ? "" : textCell(text);
}

std::string numberCell(std::optional<double> number) {
    return number ? fmt::format("{}", *number) : "";
}

std::string valuesRow(const RunRow& row, bool hasTimes) {
    const Values values = row.report.selection();
    const Step& selector = row.report.selector().step;
    // A selection is named by its trigger where that is a word, and bounded by its list of numbers.
    const Parameter* trigger = selector.operation->find(selector.operation->trigger);
    const std::string method = values.find(key::method)
                                   .value_or(trigger != nullptr && std::holds_alternative<Choices>(trigger->domain)
                                                 ? valueText(values[trigger->name])
                                                 : "");
    std::string bounds;
    for (const auto& [name, value] : selector.values.entries())
        bounds = std::holds_alternative<NumberList>(value) ? replaced(valueText(value), ",", " ") : bounds;
    std::vector<std::string> command = row.command;
    if (!row.output.empty())
        command.insert(command.end(), {"-o", row.output.string()});
    return fmt::format("{},{},{},{},{},{},{},{},{},{},,{}{}\r\n", textCell(row.source.path.string()), row.source.page,
                       textCell(row.source.channel), optionalCell(row.output.string()), optionalCell(method),
                       optionalCell(valueText(values[key::type])), valueText(values[key::thresh]), optionalCell(bounds),
                       row.report.objects() ? std::to_string(*row.report.objects()) : "",
                       optionalCell(join(row.report.notices, " ")), textCell(shellLine(command)),
                       hasTimes ? ',' + numberCell(row.source.seconds) + ',' + numberCell(row.share) : "");
}

} // namespace

BatchLog::BatchLog(const BatchOrder& order, BatchListener& listener)
    : m_order(order), m_listener(listener), m_hasTimes(order.hasFootage()),
      m_objects(order.objects, objectHeading(order.recipe.chain, m_hasTimes)),
      m_values(order.values, fmt::format("{}{}\r\n", valuesHeading, m_hasTimes ? ",time_s,share" : "")) {}

void BatchLog::tell(const RunRow& row) {
    hold(row);
    release();
}

void BatchLog::tellLive(const RunRow& row) {
    hold(row);
    const std::string ofObjects = m_objects.recover();
    const std::string ofValues = m_values.recover();
    if (!ofObjects.empty() || !ofValues.empty()) {
        drop();
        throw Error(ofObjects.empty() ? ofValues : ofObjects);
    }
    release();
}

void BatchLog::hold(const RunRow& row) {
    for (const std::string& rows : row.objects)
        m_objects.add(rows);
    if (!m_order.values.empty())
        m_values.add(valuesRow(row, m_hasTimes));
    m_heldReplacesFile = m_heldReplacesFile || row.replacesFile;
    if (!row.objects.empty())
        m_heldObjects = m_heldObjects.value_or(0) + row.report.objects().value_or(0);
    std::vector<std::string> notices;
    std::ranges::copy_if(row.report.notices, std::back_inserter(notices),
                         [&](const std::string& notice) { return m_noticed.emplace(row.source.path, notice).second; });
    m_held.add(ByteWriter()(m_listener.describe(row), notices).bytes());
}

void BatchLog::release() {
    for (BatchTable* table : {&m_objects, &m_values}) {
        table->keep();
        if (m_heldReplacesFile)
            table->retireOldFile();
    }
    m_heldReplacesFile = false;
    m_held.drain([this](const std::string& bytes) {
        std::string description;
        std::vector<std::string> notices;
        ByteReader{bytes}(description, notices);
        m_listener.tell(description, notices);
    });
    if (const std::optional<std::size_t> objects = std::exchange(m_heldObjects, {}))
        m_objectCount = m_objectCount.value_or(0) + *objects;
}

void BatchLog::drop() {
    m_held.clear();
    m_heldObjects.reset();
    m_heldReplacesFile = false;
    m_objects.takeBack();
    m_values.takeBack();
}

void BatchLog::notice(const Path& input, const std::string& text) {
    if (m_noticed.emplace(input, text).second)
        m_listener.notice(text);
}

void BatchLog::fail(const Path& input, const Error& error) {
    drop();
    m_listener.fail(input, error);
    m_values.add(
        fmt::format("{},,,,,,,,,,{},{}\r\n", textCell(input.string()), textCell(error.what()), m_hasTimes ? ",," : ""));
    // On a full disk, a camera's rows matter more than this one.
    if (cameraNumberOf(input))
        m_values.recover();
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
