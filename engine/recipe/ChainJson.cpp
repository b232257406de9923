#include "engine/recipe/ChainJson.h"

#include "engine/base/Overloaded.h"
#include "engine/base/Text.h"
#include "engine/platform/Error.h"
#include "engine/recipe/OperationTable.h"
#include "engine/userkernel/UserKernelOperation.h"

#include <cmath>

namespace umatscope {
namespace {

constexpr std::array stages{"prepare", "choose", "select", "clean", "measure"};

/// As an option would give it.
std::string optionText(const Json& json, std::string_view separator = ",") {
    if (!json.is_structured())
        return json.is_number() ? valueText(json.get<double>()) : json.is_string() ? json.get<std::string>() : "";
    std::vector<std::string> parts;
    for (const auto& [name, part] : json.items())
        parts.push_back((json.is_object() ? name + '=' : "") + (part.is_structured() ? "" : optionText(part)));
    return join(parts, separator);
}

void readParameters(const Operation& operation, const Json& parameters, Values& own, Values& shared) {
    for (const auto& [key, json] : parameters.items()) {
        const Parameter* parameter = operation.find(key);
        if (parameter == nullptr)
            throw Error(operation.name + " has no parameter " + key);
        const Value value = parseValue(parameter->domain,
                                       optionText(json, std::holds_alternative<Sizes>(parameter->domain) ? "x" : ","));
        if (!isSet(value))
            throw Error(parameter->name + " takes " + expectation(parameter->domain));
        (parameter->isShared ? shared : own).set(parameter->name, value);
    }
}

} // namespace

Json toJson(const Value& value) {
    return std::visit<Json>(
        Overloaded{[](std::monostate) { return Json(); },
                   [&](double number) { return std::isfinite(number) ? Json(number) : Json(valueText(value)); },
                   [](const WorkSize& size) {
                       return Json::array({size.x, size.y});
                   },
                   [](const Rect& rect) {
                       return Json::array({rect.x, rect.y, rect.width, rect.height});
                   },
                   [](const NumberList& numbers) {
                       Json array = Json::array();
                       for (const double number : numbers)
                           array.push_back(toJson(Value(number)));
                       return array;
                   },
                   [](const NamedNumbers& numbers) { return Json(numbers); },
                   [](const NamedImages& images) {
                       Json paths;
                       for (const auto& [name, file] : images)
                           paths[name] = file.path.string();
                       return paths;
                   },
                   [&](const auto&) { return Json(valueText(value)); }},
        value);
}

Json toJson(const Step& step) {
    Json parameters = Json::object();
    for (const auto& [name, value] : step.values.entries())
        parameters[name] = toJson(value);
    return {{"name", step.operation->name},
            {"stage", stages.at(static_cast<std::size_t>(step.operation->stage))},
            {"parameters", parameters}};
}

Chain chainFromJson(const Json& steps) {
    Chain chain;
    Values options;
    for (const Json& json : steps) {
        const std::string name = optionText(memberOf(json, "name"));
        const auto* stage = std::ranges::find(stages, optionText(memberOf(json, "stage")));
        const Operation* operation = findOperation(
            name, stage != stages.end() ? std::optional(static_cast<Stage>(stage - stages.begin())) : std::nullopt);
        if (operation == nullptr)
            throw Error("there is no operation " + name);
        const Step step{operation, {}, memberOf(json, "on") != false};
        if (operation->stage == Stage::Measure)
            chain.add(step);
        Values& values = operation->isListed() ? chain.row[chain.add(step)].values : options;
        if (const Json& parameters = memberOf(json, "parameters"); parameters.is_object())
            readParameters(*operation, parameters, values, options);
        if (const auto kernel = values.find(key::kernel); kernel && memberOf(json, "source").is_string())
            values.set(key::kernel, SourceFile{kernel->path, std::make_shared<const std::string>(json["source"])});
    }
    return selecting(options, chain);
}

} // namespace umatscope
