#include "engine/base/Text.h"
#include "engine/files/ImageWriter.h"
#include "gui/headless/Commands.h"
#include "gui/headless/OutputPlan.h"
#include "gui/model/Failure.h"
#include "gui/model/Files.h"
#include "gui/model/ReportJson.h"
#include "gui/support/Format.h"

namespace umatscope {
namespace {

QJsonObject runJson(const Document& document, const Report& report, const QString& output) {
    QJsonObject json = toJson(report);
    QJsonObject image = json["image"].toObject();
    image["channels"] = colourChannels(document.decoded.image.shape());
    image["alpha"] = hasAlpha(document.decoded.image.shape());
    image["pages"] = document.decoded.pages;
    json["image"] = image;
    json["page"] = document.page;
    json["channel"] = qs(name(document.channel));
    json["input"] = document.path;
    json["output"] = output.isEmpty() ? QJsonValue() : output;
    return json;
}

QString threshText(const Report& report) {
    if (report.local)
        return "the local " + qs(name(report.local->method)) + QString(" of window %1").arg(report.local->window);
    return numberText(report.params.thresh) + (report.method != nullptr ? " (" + qs(report.method->name) + ")" : "");
}

QString runLine(const Document& document, const Report& report, const QString& output) {
    const QLocale c = QLocale::c();
    QStringList parts{
        QString("%1 x %2 %3").arg(report.shape.width).arg(report.shape.height).arg(qs(name(report.shape.depth))),
        qs(name(report.params.type)) + " at " + threshText(report), qs(report.device.name)};
    if (document.decoded.pages > 1)
        parts.prepend(QString("page %1 of %2").arg(document.page).arg(document.decoded.pages));
    if (report.kernel) {
        const Lookup& lookup = report.kernel->lookup;
        parts << qs(name(lookup.origin)) + (lookup.origin == Origin::Compiled ? " (" : " hit (") + qs(lookup.reason) +
                     ")"
              << "kernel " + durationText(report.ms.kernel, c);
    }
    if (report.configSource == LaunchSource::Tuned)
        parts << "tuned";
    parts << "total " + durationText(report.ms.total, c);
    if (report.builtInMs)
        parts << "built-in kernel " + durationText(*report.builtInMs);
    if (const auto differing = report.differingPixels)
        parts << (*differing == 0 ? "verified" : countText(*differing, "pixel") + " unlike the host version");
    return document.path + ": " + parts.join(", ") + (output.isEmpty() ? "" : " -> " + output);
}

/// Thresholds the images of one command line, one after the other, on one Pipeline.
class Batch {
public:
    explicit Batch(const Options& options)
        : m_options(options), m_outputs(options.images, options.output), m_pipeline(options.storage()) {
        // A wrong device is one failure, not one for each image.
        if (const std::string device = options.recipe.device.toStdString();
            !device.empty() && lowered(device) != "host")
            m_pipeline.devices().find(device);
    }

    void process(const QString& path) {
        const Recipe& recipe = m_options.recipe;
        const Document document =
            Document::make(path, recipe.page, openImage(toPath(path)).read(recipe.page), recipe.channel);
        Request request = recipe.requestFor(document);
        request.verify = m_options.verify || request.kernel.has_value();
        for (int left = m_options.repeat; left > 0; --left) {
            Outcome outcome = run(path, request);
            const QString output = left == 1 ? m_outputs.claim(path, outcome.picture.depth()) : QString();
            if (!output.isEmpty())
                writeImage(outcome.picture, toPath(output));
            print(document, std::move(outcome.report), output);
        }
    }

private:
    Outcome run(const QString& path, const Request& request) {
        try {
            Outcome outcome = m_pipeline.run(request);
            if (const std::size_t differing = outcome.report.differingPixels.value_or(0);
                m_options.verify && differing > 0)
                throw Error(std::to_string(differing) + " pixels differ from the host version");
            return outcome;
        } catch (const Error& error) {
            throw Error(path.toStdString() + ": " + error.what(), error.details());
        }
    }

    void print(const Document& document, Report report, const QString& output) {
        report.notices.insert(report.notices.begin(), document.decoded.notices.begin(), document.decoded.notices.end());
        if (report.local && m_options.recipe.launch != LaunchChoice{})
            report.notices.emplace_back("Stride, vector width and local size have no effect on a local method.");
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
    OutputPlan m_outputs;
    Pipeline m_pipeline;
    std::set<std::pair<QString, std::string>> m_noticed;
};

} // namespace

ExitStatus thresholdImages(const Options& options) {
    Batch batch(options);
    ExitStatus status = ExitStatus::Success;
    for (qsizetype i = 0; i < options.images.size(); ++i) {
        if (options.images.size() > 1)
            showProgress(QString("[%1/%2] ").arg(i + 1).arg(options.images.size()) + options.images[i]);
        try {
            batch.process(options.images[i]);
        } catch (const std::exception& error) {
            printError(Failure::from(error).fullText());
            status = ExitStatus::Failure;
        }
    }
    return status;
}

} // namespace umatscope
