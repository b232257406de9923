#include "tests/support/OptionJobs.h"

#include "gui/core/Format.h"

namespace umatscope::test {
namespace {

constexpr const char* plain = "threshold";
constexpr const char* otsu = "--thresh otsu";

/// Values that cost more than a step's defaults.
QStringList furtherValuesOf(const Operation& operation) {
    const QMap<std::string, QStringList> known{{"median", {"5"}},
                                               {"tophat", {"301"}},
                                               {"open", {"31"}},
                                               {"keep", {"circularity=0.7..", "solidity=0.9.."}},
                                               {"multi-otsu", {"4", "5"}}};
    return known.value(operation.name);
}

/// Each entry is an option with its value.
QList<QStringList> waysToAskFor(const Operation& operation, const Scratch& scratch, const StepInput& input) {
    const bool isAfterMask = operation.stage == Stage::Clean;
    const QString kernel = !operation.takesSource()     ? QString()
                           : operation.comparesWithHost ? scratch.write("edited.cl", builtInWith("").toUtf8())
                                                        : scratch.write("sobel.cl", contentOf(":/kernels/sobel.cl"));
    QStringList values;
    QString option = isAfterMask ? "--after" : "--before";
    if (operation.isListed()) {
        values << qs(operation.name) + (kernel.isEmpty() ? "" : ':' + kernel);
        for (const QString& value : furtherValuesOf(operation))
            values << qs(operation.name) + ':' + value;
    } else if (operation.takesSource()) {
        return {{"--kernel", kernel}};
    } else if (const Parameter* trigger = operation.find(operation.trigger)) {
        option = "--" + qs(trigger->option());
        if (const auto* choices = std::get_if<Choices>(&trigger->domain))
            std::ranges::transform(choices->all, std::back_inserter(values), qs, &Choice::name);
        else
            values << qs(valueText(trigger->defaultFor(input))) << furtherValuesOf(operation);
    } else {
        return {operation.stage == Stage::Measure ? QStringList{"--objects", scratch.path("objects.csv")}
                                                  : QStringList()};
    }
    QList<QStringList> ways;
    for (const QString& value : values)
        ways << QStringList{option, value};
    return ways;
}

std::vector<OptionJob> outputJobs(const Scratch& scratch, const Shape& shape) {
    const QStringList chain = QString("--before blur:2 --thresh otsu --after open:5 --objects").split(' ')
                              << scratch.path("objects.csv");
    const QString ellipse = QString("ellipse:%1,%2,%1,%2").arg(shape.width / 2).arg(shape.height / 2);
    std::vector<OptionJob> jobs{{"threshold --json", {"--json"}, plain, nullptr, false},
                                {"threshold -o", {"-o", scratch.path("result.tif")}, plain, nullptr, false},
                                {"chain", chain, plain}};
    const auto add = [&](const QList<QStringList>& additions, bool suitsWindow) {
        for (const QStringList& more : additions)
            jobs.push_back({"chain " + (more.front() == "--after" ? more.back() : more.front()), chain + more, "chain",
                            nullptr, suitsWindow});
    };
    add({{"--within", ellipse},
         {"--nodata", "0"},
         {"--after", "keep:circularity=0.7.."},
         {"--measure", "all"},
         {"--measure-in", "grey"}},
        true);
    add({{"--json"},
         {"--values", scratch.path("values.csv")},
         {"--whole-stack"},
         {"-o", scratch.path("result.tif")},
         {"--bits", "1", "-o", scratch.path("result.tif")},
         {"--labels", scratch.path("labels.tif")},
         {"--overlay", scratch.path("overlay.tif")}},
        false);
    return jobs;
}

} // namespace

std::vector<OptionJob> optionJobs(const Scratch& scratch, const StepInput& input) {
    std::vector<OptionJob> jobs;
    for (const Operation& operation : operations()) {
        for (QStringList options : waysToAskFor(operation, scratch, input)) {
            const QString title = options.isEmpty() ? plain : options.join(' ').remove(scratch.path() + '/');
            const bool followsOtsu = operation.stage == Stage::Choose && title != otsu;
            if (operation.needsColour())
                options << "--channel"
                        << "all";
            if (const auto known = std::ranges::find(jobs, title, &OptionJob::title); known == jobs.end())
                jobs.push_back({title, options, jobs.empty() ? "" : followsOtsu ? otsu : plain, &operation});
        }
    }
    std::ranges::move(outputJobs(scratch, input.shape), std::back_inserter(jobs));
    return jobs;
}

} // namespace umatscope::test
