#include "gui/program/live/WriteBack.h"

#include "engine/base/Files.h"
#include "engine/watch/live/Settings.h"
#include "gui/core/Format.h"

namespace umatscope {
namespace {

constexpr std::uint64_t mostSourceBytes = std::uint64_t{64} << 20;

void addLineToCopy(WritePlan& plan, const ControlKey& key, const QString& why, const QString& code) {
    const QString place = key.line.file.empty()
                              ? qs(key.line.function)
                              : pathText(Path(key.line.file).filename()) + ':' + QString::number(key.line.number);
    plan.preview += place + ": " + qs(key.argument) + " is not written. " + why + "\n  " + code + "\n\n";
    plan.linesToCopy << code;
}

} // namespace

std::vector<ControlKey> WriteBack::pending() const {
    std::vector<ControlKey> keys;
    std::map<ControlKey, std::string> written = m_writtenValues;
    for (const ChangedValue& change : m_values.changes()) {
        if (const auto earlier = written.extract(change.key); !earlier || earlier.mapped() != change.value)
            keys.push_back(change.key);
    }
    for (const auto& [key, value] : written)
        keys.push_back(key);
    return keys;
}

void WriteBack::plan() {
    WritePlan plan;
    std::vector<ChangedValue> changes;
    Json asked = Json::array();
    std::set<std::string> files;
    std::optional<LineKey> anyLine;
    for (const auto& [key, value] : m_writtenValues)
        files.insert(anyLine.emplace(key.line).file);
    const std::set<std::string> written = files;
    for (const ChangedValue& change : m_values.changes()) {
        const auto& [key, control, value] = change;
        if (!key.kernel.empty()) {
            addLineToCopy(plan, key, "It is a kernel's argument, which this option of umatscope watch sets too.",
                          "--set " + qs(settingText({.kernel = key.kernel, .argument = key.argument, .value = value})));
            continue;
        }
        changes.push_back(change);
        files.insert(anyLine.emplace(key.line).file);
        asked.push_back({{"file", key.line.file},
                         {"line", key.line.number},
                         {"function", key.line.function},
                         {"argument", key.argument},
                         {"position", control.position},
                         {"value", value},
                         {"own", control.own},
                         {"is_choice", !control.choices.empty()}});
    }
    if (!anyLine) {
        emit planned(plan);
        return;
    }
    m_values.helper().ask(m_values.calls().find(*anyLine)->process,
                          {{"write", {{"files", files}, {"written", written}, {"changes", asked}}}},
                          [this, plan, changes](const Json& answer) {
                              try {
                                  complete(plan, changes, answer);
                              } catch (const std::exception& error) {
                                  emit failed(QString("The source was not read: ") + error.what());
                              }
                          });
}

void WriteBack::complete(WritePlan plan, const std::vector<ChangedValue>& changes, const Json& answer) {
    if (answer.is_string())
        throw Error(answer.get<std::string>());
    for (const ChangedValue& change : changes)
        plan.values[change.key] = change.value;
    for (const Json& left : answer.at("left")) {
        const ControlKey& key = changes.at(left.at("change")).key;
        plan.values.erase(key);
        addLineToCopy(plan, key, qs(left.at("why").get<std::string>()), qs(left.at("code").get<std::string>()));
    }
    QString edits;
    for (const Json& each : answer.at("files")) {
        const auto textOf = [&](const char* key) { return readFile(each.at(key).get<std::string>(), mostSourceBytes); };
        const WritePlan::File file{each.at("file").get<std::string>(), textOf("original"), textOf("edited")};
        if (file.edited == file.original && !m_writtenTexts.contains(file.path))
            continue;
        plan.files.push_back(file);
        edits += pathText(file.path) + '\n';
        for (const char* key : {"lines", "remarks"}) {
            for (const std::string line : each.at(key))
                edits += qs(line) + '\n';
        }
        edits += '\n';
    }
    plan.preview.prepend(edits);
    emit planned(plan);
}

void WriteBack::write(const WritePlan& plan) {
    std::vector<Path> paths;
    for (const WritePlan::File& file : plan.files) {
        const auto earlier = m_writtenTexts.find(file.path);
        const std::optional<std::string> present = readFile(file.path);
        if (present != file.original && (earlier == m_writtenTexts.end() || present != earlier->second))
            throw Error(file.path.string() + " has been edited since the program started, so nothing was written. Run "
                                             "again keeps your values, which can then be written");
        paths.push_back(file.path);
    }
    saveAtomically(paths, [&](std::size_t index, std::ostream& stream) { stream << plan.files[index].edited; });
    for (const WritePlan::File& file : plan.files)
        m_writtenTexts[file.path] = file.edited;
    m_writtenValues = plan.values;
    emit written(plan.values.size());
}

std::optional<std::uint32_t> WriteBack::presentLineOf(const Setting& setting) const {
    for (const auto& [line, live] : m_values.calls().lines()) {
        if (!setting.kernel.empty() || !ControlKey{line, {}, setting.argument}.isSetBy(setting))
            continue;
        // See source_copy_of in the hook.
        const Path copy =
            m_values.calls().inspection().watch().folder().repeats() / "sources" / Path(line.file).relative_path();
        const std::optional<std::string> original = readFile(copy);
        const std::optional<std::string> present = readFile(line.file);
        if (!original || !present)
            break;
        const auto written = m_writtenTexts.find(line.file);
        const bool keptLines = written != m_writtenTexts.end() &&
                               std::ranges::count(written->second, '\n') == std::ranges::count(*original, '\n');
        return lineAfterEdit(setting.line, keptLines ? written->second : *original, *present);
    }
    return setting.line;
}

std::vector<Setting> WriteBack::settingsForNextRun(QStringList& dropped) const {
    const Watch& watch = m_values.calls().inspection().watch();
    std::vector<Setting> settings =
        watch.state().hasStarted ? watch.folder().orders().settings : watch.state().order.settings;
    const std::vector<ControlKey> unwritten = pending();
    for (const auto& [key, value] : m_writtenValues) {
        if (std::ranges::count(unwritten, key) == 0)
            std::erase_if(settings, [&written = key](const Setting& each) { return written.isSetBy(each); });
    }
    std::vector<Setting> kept;
    for (const Setting& setting : settings) {
        if (const std::optional<std::uint32_t> line = presentLineOf(setting))
            kept.emplace_back(setting).line = *line;
        else
            dropped << qs(settingText(setting));
    }
    return kept;
}

} // namespace umatscope
