#include "gui/cli/ChainJson.h"

#include "engine/base/Overloaded.h"
#include "engine/own/OwnOperation.h"
#include "engine/platform/Error.h"
#include "engine/recipe/OperationTable.h"
#include "gui/core/Format.h"

#include <cmath>

namespace umatscope {
namespace {

constexpr std::array stages{"prepare", "choose", "select", "clean", "measure"};

/// As an option would give it.
QString optionText(const QJsonValue& json, QChar separator = ',') {
    if (json.isDouble())
        return numberText(json.toDouble(), QLocale::c());
    QStringList parts;
    for (const QString& name : json.toObject().keys())
        parts << name + '=' + optionText(json[name]);
    for (const QJsonValue part : json.toArray())
        parts << optionText(part);
    return parts.isEmpty() ? json.toString() : parts.join(separator);
}

void readParameters(const Operation& operation, const QJsonObject& parameters, Values& own, Values& shared) {
    for (const QString& key : parameters.keys()) {
        const Parameter* parameter = operation.find(key.toStdString());
        if (parameter == nullptr)
            throw Error(operation.name + " has no parameter " + key.toStdString());
        const QString text = optionText(parameters[key], std::holds_alternative<Sizes>(parameter->domain) ? 'x' : ',');
        const Value value = parseValue(parameter->domain, text.toStdString());
        if (!isSet(value))
            throw Error(parameter->name + " takes " + expectation(parameter->domain));
        (parameter->isShared ? shared : own).set(parameter->name, value);
    }
}

} // namespace

QJsonValue toJson(const Value& value) {
    return std::visit(
        Overloaded{[](std::monostate) { return QJsonValue(); },
                   [&](double number) { return std::isfinite(number) ? QJsonValue(number) : qs(valueText(value)); },
                   [](const WorkSize& size) -> QJsonValue {
                       return QJsonArray{static_cast<qint64>(size.x), static_cast<qint64>(size.y)};
                   },
                   [](const Rect& rect) -> QJsonValue {
                       return QJsonArray{rect.x, rect.y, rect.width, rect.height};
                   },
                   [](const NumberList& numbers) -> QJsonValue {
                       QJsonArray array;
                       for (const double number : numbers)
                           array << toJson(Value(number));
                       return array;
                   },
                   [](const NamedNumbers& numbers) -> QJsonValue {
                       QJsonObject object;
                       for (const auto& [name, number] : numbers)
                           object[qs(name)] = number;
                       return object;
                   },
                   [&](const auto&) -> QJsonValue { return qs(valueText(value)); }},
        value);
}

QJsonObject toJson(const Step& step) {
    QJsonObject parameters;
    for (const auto& [name, value] : step.values.entries())
        parameters[qs(name)] = toJson(value);
    return {{"name", qs(step.operation->name)},
            {"stage", stages.at(static_cast<std::size_t>(step.operation->stage))},
            {"parameters", parameters}};
}

Chain chainFromJson(const QJsonArray& steps) {
    Chain chain;
    Values options;
    for (const QJsonValue json : steps) {
        const std::string name = json["name"].toString().toStdString();
        const auto* stage = std::ranges::find(stages, json["stage"].toString());
        const Operation* operation = findOperation(
            name, stage != stages.end() ? std::optional(static_cast<Stage>(stage - stages.begin())) : std::nullopt);
        if (operation == nullptr)
            throw Error("there is no operation " + name);
        const bool hasEntry = operation->isListed() || operation->stage == Stage::Measure;
        Values& values = hasEntry ? chain.row[chain.add({operation, {}, json["on"].toBool(true)})].values : options;
        readParameters(*operation, json["parameters"].toObject(), values, options);
        if (const auto kernel = values.find(key::kernel); kernel && json["source"].isString())
            values.set(key::kernel, SourceFile{kernel->path, std::make_shared<const std::string>(
                                                                 json["source"].toString().toStdString())});
    }
    return selecting(options, chain);
}

} // namespace umatscope
