#include "engine/watch/live/Control.h"

#include "engine/base/Json.h"
#include "engine/base/Text.h"
#include "engine/watch/live/KernelNumbers.h"

#include <cctype>
#include <cmath>

namespace umatscope {
namespace {

/// Where nothing better is known, a slider reaches about three times the program's own value.
void guessSliders(Control& control) {
    const double largest = std::abs(std::ranges::max(control.own, {}, [](double each) { return std::abs(each); }));
    const double reach = largest > 0 ? 3 * largest : 1;
    const double unit = std::pow(10, std::floor(std::log10(reach)));
    const double highest = std::max(control.isWhole ? 10.0 : 0.0, unit * std::ceil(reach / unit));
    control.step = control.isWhole ? 1 : unit / 100;
    control.sliders.assign(control.parts.size(), {std::ranges::min(control.own) < 0 ? -highest : 0,
                                                  std::min(highest, control.limits.highest)});
}

Control scriptControl(const Json& json) {
    constexpr Range ofInts{-0x1p31, 0x1p31 - 1};
    constexpr Range ofDoubles{std::numeric_limits<double>::lowest(), std::numeric_limits<double>::max()};
    Control control{.argument = json.at("name"),
                    .own = json.at("own"),
                    .now = json.at("now"),
                    .parts = json.at("parts"),
                    .step = json.value("step", 1.0),
                    .isWhole = json.at("is_whole"),
                    .choices = json.value("choices", std::vector<std::string>()),
                    .ownChoice = json.value("choice", ""),
                    .choiceNow = json.value("choice_now", ""),
                    .position = json.at("position"),
                    .problem = json.value("problem", "")};
    control.limits = control.isWhole ? ofInts : ofDoubles;
    if (control.parts.empty() || (control.parts.size() != control.own.size() && control.parts.size() != 1) ||
        control.own.empty())
        throw Error("a control's parts do not fit its numbers");
    for (const Json& slider : memberOf(json, "sliders"))
        control.sliders.push_back({slider.at(0), slider.at(1)});
    if (control.sliders.size() != control.parts.size())
        guessSliders(control);
    return control;
}

std::vector<Control> kernelControls(const CallNote& note) {
    std::vector<Control> controls;
    for (std::size_t i = 0; i < std::min(note.declarations.size(), note.launch.arguments.size()); ++i) {
        const Declaration& declared = note.declarations[i];
        const std::optional<NumberType> type = NumberType::named(declared.type);
        if (!type || (type->isWhole() && namesLayout(declared.name)))
            continue;
        Control control{.argument = declared.name,
                        .kernel = note.launch.kernel,
                        .own = type->read(note.launch.arguments[i].bytes),
                        .isWhole = type->isWhole(),
                        .limits = type->limits()};
        if (control.own.empty() || !std::ranges::all_of(control.own, [](double each) { return std::isfinite(each); }))
            continue;
        const auto changed = note.changedArguments.find(declared.name);
        control.now = changed != note.changedArguments.end() ? type->read(changed->second) : control.own;
        for (std::size_t part = 0; part < type->count(); ++part)
            control.parts.push_back(type->count() == 1 ? "" : std::to_string(part));
        guessSliders(control);
        if (control.limits.highest <= 255)
            control.sliders.assign(control.parts.size(), control.limits);
        controls.push_back(std::move(control));
    }
    return controls;
}

} // namespace

std::vector<Control> controlsOf(const CallNote& note) {
    if (note.controls.empty())
        return kernelControls(note);
    try {
        std::vector<Control> controls;
        std::ranges::transform(Json::parse(note.controls), std::back_inserter(controls), scriptControl);
        return controls;
    } catch (const Json::exception& error) {
        throw Error(error.what());
    }
}

bool namesLayout(std::string_view argument) {
    constexpr std::array anywhere{"step", "offset", "ofs",   "row", "col",   "width", "height",
                                  "size", "stride", "pitch", "len", "total", "tile",  "elem"};
    constexpr std::array asAWord{"w",     "h",   "n",        "m",     "k",   "nx",   "ny",     "nz",   "cn",
                                 "count", "num", "channels", "depth", "dim", "dims", "index",  "idx",  "off",
                                 "id",    "lda", "ldb",      "ldc",   "top", "left", "bottom", "right"};
    std::string spaced;
    for (std::size_t i = 0; i < argument.size(); ++i) {
        const auto is = [&](std::size_t at, int (*kind)(int)) {
            return kind(static_cast<unsigned char>(argument[at])) != 0;
        };
        spaced += i > 0 && is(i, std::isupper) && is(i - 1, std::islower) ? " " : "";
        spaced += is(i, std::isalpha) ? argument[i] : ' ';
    }
    return std::ranges::any_of(split(lowered(spaced), ' '), [&](const std::string& word) {
        return std::ranges::count(asAWord, word) > 0 ||
               (!word.starts_with("colo") &&
                std::ranges::any_of(anywhere, [&](const char* part) { return word.find(part) != std::string::npos; }));
    });
}

} // namespace umatscope
