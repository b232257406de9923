#include "engine/base/Text.h"
#include "engine/chain/Comparing.h"
#include "engine/files/ImageWriter.h"
#include "gui/headless/ChainOptions.h"
#include "gui/headless/Commands.h"
#include "gui/headless/OutputPlan.h"
#include "gui/model/CommandText.h"
#include "gui/model/Failure.h"
#include "gui/model/ObjectCsv.h"
#include "gui/model/RecipeFile.h"
#include "gui/model/ReportJson.h"
#include "gui/support/Format.h"

namespace umatscope {
namespace {

QJsonObject runJson(const Document& document, const Report& report, const Path& output) {
    QJsonObject json = toJson(report);
    QJsonObject image = json["image"].toObject();
    image["channels"] = colourChannels(document.decoded.image.shape());
    image["alpha"] = hasAlpha(document.decoded.image.shape());
    image["pages"] = document.decoded.pages;
    json["image"] = image;
    json["page"] = document.page;
    json["channel"] = qs(name(document.channel));
    json["input"] = pathText(document.path);
    json["output"] = output.empty() ? QJsonValue() : pathText(output);
    return json;
}

/// Such as "binary at 107 (otsu)".
QString ruleText(const Values& values) {
    const auto text = [&](std::string_view name) { return qs(valueText(values[name])); };
    if (values.has("thresholds"))
        return text("classes") + " classes at " + text("thresholds");
    if (values.has("range") || values.has("hsv"))
        return text("type") + " within " + (values.has("hsv") ? "HSV " + text("hsv") : text("range"));
    if (!values.has("thresh"))
        return text("type") + " at the local " + text("local") + " of window " + text("window");
    return text("type") + " at " + text("thresh") + (values.has("method") ? " (" + text("method") + ")" : "") +
           (values.has("hysteresis") ? " down to " + text("hysteresis") : "");
}

/// Such as "blur:2, binary at 107 (otsu)".
QString chainText(const Report& report) {
    QStringList parts;
    for (const StepReport& done : report.steps) {
        if (!done.step.operation->hasHostVersion())
            parts << qs(done.title() + (done.own->values.empty() ? "" : " with " + valueText(done.own->values)));
        else if (done.step.operation->isListed())
            parts << qs(stepText(done.step));
        else if (done.step.operation->stage == Stage::Select)
            parts << ruleText(report.selection());
        else if (done.objects)
            parts << countText(*done.objects, "object");
    }
    return parts.join(", ");
}

const char* whatWasCompared(const Comparison& comparison) {
    return comparison.against == Comparison::Against::Host ? "the host version" : "the reference";
}

QString runLine(const Document& document, const Report& report, const Path& output) {
    const QLocale c = QLocale::c();
    QStringList parts{
        QString("%1 x %2 %3").arg(report.shape.width).arg(report.shape.height).arg(qs(name(report.shape.depth))),
        chainText(report), qs(report.device.name)};
    if (document.decoded.pages > 1)
        parts.prepend(QString("page %1 of %2").arg(document.page).arg(document.decoded.pages));
    const Timings ms = Timings::byJob(report.trace);
    if (const KernelRun* run = report.headline()) {
        const Lookup& lookup = run->lookup;
        parts << qs(name(lookup.origin)) + (lookup.origin == Origin::Compiled ? " (" : " hit (") + qs(lookup.reason) +
                     ")"
              << "kernel " + durationText(ms.kernel, c);
    }
    if (report.launchSource == LaunchSource::Tuned)
        parts << "tuned";
    parts << "total " + durationText(ms.total, c);
    if (const auto& comparison = report.comparison) {
        if (comparison->baselineMs)
            parts << "built-in kernel " + durationText(*comparison->baselineMs);
        parts << (comparison->differingPixels == 0
                      ? "verified"
                      : countText(comparison->differingPixels, "pixel") + " unlike " + whatWasCompared(*comparison));
    }
    return pathText(document.path) + ": " + parts.join(", ") + (output.empty() ? "" : " -> " + pathText(output));
}

/// Thresholds the images of one command line, one after the other, on one Engine.
class Batch {
public:
    /// `table` is null unless objects are wanted.
    Batch(const Options& options, std::ostream* table)
        : m_options(options), m_table(table), m_outputs(options.images, options.output), m_engine(options.storage()) {
        if (options.verify && !options.recipe.reference && !options.recipe.chain.selector().hasHostVersion())
            throw UsageError("--verify needs --reference, since a kernel of your own has no host version");
        // A wrong device is one failure, not one for each image.
        if (const std::string device = options.recipe.device.toStdString();
            !device.empty() && lowered(device) != "host")
            m_engine.devices.list().find(device);
    }

    Batch(const Batch&) = delete;
    Batch& operator=(const Batch&) = delete;
    ~Batch() { m_engine.finishStoring(); }

    void process(const Path& path) {
        const Recipe& recipe = m_options.recipe;
        const Document document = Document::read(path, recipe.page, recipe.channel);
        Request request = recipe.requestFor(document);
        request.keepsAll = m_options.verify;
        for (int left = m_options.repeat; left > 0; --left) {
            auto [evaluation, result] = run(path, request);
            const Path output = left == 1 ? m_outputs.claim(path, result.depth()) : Path();
            if (!output.empty())
                writeImage(result, output);
            if (m_table != nullptr && left == 1)
                writeObjectRows(*m_table, *evaluation.objects(), document);
            if (std::ranges::any_of(evaluation.report().trace.events, &Event::compileMs))
                evaluation.extend([this] { m_engine.finishStoring(); });
            print(document, std::move(evaluation.report()), output);
        }
    }

private:
    std::pair<Evaluation, Image> run(const Path& path, const Request& request) {
        try {
            Image result;
            Evaluation evaluation = m_engine.evaluator.evaluate(request, Purpose::Chain,
                                                                [&](Evaluation& made) { result = made.holdResult(); });
            requireKnownValues(evaluation.report());
            if (request.chain.measures && !evaluation.objects())
                throw Error(evaluation.report().steps.back().notices.front());
            printKernelOutput(evaluation.report());
            check(evaluation);
            return {std::move(evaluation), result};
        } catch (const Error& error) {
            throw Error(path.string() + ": " + error.what(), error.details());
        }
    }

    void check(Evaluation& evaluation) {
        Report& report = evaluation.report();
        const auto requireNone = [&](const Comparison& comparison) {
            if (comparison.differingPixels > 0)
                throw Error(std::to_string(comparison.differingPixels) + " pixels differ from " +
                            whatWasCompared(comparison) +
                            (report.unwrittenText().empty() ? "" : ". The kernel leaves " + report.unwrittenText()));
        };
        if (m_options.verify)
            requireNone(report.comparison.emplace(Comparison{evaluation.verify()}));
        if (isComparable(evaluation))
            report.comparison = compare(m_engine, evaluation);
        if (m_options.verify)
            requireNone(*report.comparison);
        if (m_options.verify && !m_options.recipe.reference && report.isEdited() && !report.hasEditedThreshold())
            report.notices.emplace_back("Your kernel has no host version, so only the other steps are verified. "
                                        "--reference checks the whole result.");
    }

    void print(const Document& document, Report report, const Path& output) {
        report.notices.insert(report.notices.begin(), document.decoded.notices.begin(), document.decoded.notices.end());
        if (const std::string unwritten = report.unwrittenText(); !unwritten.empty())
            report.notices.push_back("The kernel leaves " + unwritten + '.');
        std::ranges::move(idleNotices(m_options.recipe.chain), std::back_inserter(report.notices));
        std::ranges::move(m_engine.takeNotices(), std::back_inserter(report.notices));
        if (m_options.json) {
            printJson(runJson(document, report, output));
            return;
        }
        printLine(runLine(document, report, output));
        for (const std::string& notice : report.notices) {
            if (m_noticed.emplace(document.path, notice).second)
                printError("notice: " + qs(notice));
        }
    }

    const Options& m_options;
    std::ostream* m_table;
    OutputPlan m_outputs;
    Engine m_engine;
    std::set<std::pair<Path, std::string>> m_noticed;
};

/// Returns how many images failed.
std::size_t processAll(const Options& options, std::ostream* table) {
    Batch batch(options, table);
    std::size_t failures = 0;
    for (std::size_t i = 0; i < options.images.size(); ++i) {
        if (options.images.size() > 1)
            showProgress(QString("[%1/%2] ").arg(i + 1).arg(options.images.size()) + pathText(options.images[i]));
        try {
            batch.process(options.images[i]);
        } catch (const UsageError&) {
            throw;
        } catch (const std::exception& error) {
            printError(Failure::from(error).fullText());
            ++failures;
        }
    }
    return failures;
}

} // namespace

ExitStatus thresholdImages(const Options& options) {
    requireSeparateFiles(options);
    std::size_t failures = 0;
    if (options.objects.empty()) {
        failures = processAll(options, nullptr);
    } else {
        saveAtomically(options.objects, [&](std::ostream& table) {
            writeObjectHeading(table);
            failures = processAll(options, &table);
            if (failures == options.images.size())
                throw Error("no image gave a result");
        });
    }
    if (!options.savedRecipe.empty() && failures < options.images.size())
        writeRecipe(options.recipe, options.savedRecipe);
    return failures == 0 ? ExitStatus::Success : ExitStatus::Failure;
}

} // namespace umatscope
