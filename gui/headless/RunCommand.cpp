#include "engine/base/Memory.h"
#include "engine/base/Parallel.h"
#include "engine/base/ScopeExit.h"
#include "engine/base/Text.h"
#include "engine/files/ImageWriter.h"
#include "engine/files/TiffWriter.h"
#include "gui/headless/ChainOptions.h"
#include "gui/headless/CheckedRun.h"
#include "gui/headless/Commands.h"
#include "gui/headless/OutputPlan.h"
#include "gui/headless/ReadAhead.h"
#include "gui/headless/RunText.h"
#include "gui/headless/WholeStack.h"
#include "gui/model/Failure.h"
#include "gui/model/ObjectCsv.h"
#include "gui/model/RecipeFile.h"
#include "gui/support/Format.h"
#include <fmt/core.h>
#include <set>
#include <sstream>

namespace umatscope {

namespace {

using Notices = std::vector<std::string>;

/// A run that is still to be told of.
struct Row {
    RunSubject subject;
    Report report;
    Path output;
    /// As CSV.
    std::string objects;
};

/// Thresholds the images of one command line on one Engine. Other threads read ahead and write behind it, and all that
/// is printed keeps the order of the inputs.
class Batch {
public:
    /// `table` is null unless objects are wanted.
    Batch(const Options& options, OutputPlan& outputs, std::ostream* table)
        : m_options(options), m_table(table), m_outputs(outputs), m_inputs(options.images, options.recipe.reading()),
          m_engine(options.storage()) {
        if (options.verify && !options.recipe.reference && !options.recipe.chain.selector().hasHostVersion())
            throw UsageError("--verify needs --reference, since a kernel of your own has no host version");
        // A wrong device is one failure, not one for each image.
        const std::string device = options.recipe.device.toStdString();
        if (!device.empty() && lowered(device) != "host")
            m_engine.devices.list().find(device);
        if (m_inputs.isSlowerThan(std::chrono::milliseconds(20)))
            startDriver(device);
    }
    Batch(const Batch&) = delete;
    Batch& operator=(const Batch&) = delete;
    ~Batch() { m_engine.finishStoring(); }

    /// Returns how many images failed.
    std::size_t processAll() {
        const std::vector<Path>& paths = m_options.images;
        for (std::size_t i = 0; i < paths.size(); ++i) {
            if (paths.size() > 1)
                showProgress(QString("[%1/%2] ").arg(i + 1).arg(paths.size()) + pathText(paths[i]));
            try {
                process(m_inputs.next());
            } catch (const UsageError&) {
                throw;
            } catch (const std::exception& error) {
                finishWrites(0);
                fail(paths[i], Failure::from(error));
            }
        }
        finishWrites(0);
        return m_failures;
    }

private:
    void startDriver(const std::string& device) {
        try {
            Notices again;
            m_engine.devices.choose(device, {.shape = {1, 1}, .images = 1}, again);
        } catch (const Error&) {
            // The first run meets the same failure, and reports it with its image.
            return;
        }
    }

    void process(const Document& document) {
        if (m_options.allPages && document.decoded.pages > 1) {
            finishWrites(0);
            processStack(document);
            return;
        }
        if (m_options.allDevices) {
            race(document);
            return;
        }
        for (int left = m_options.repeat; left > 1; --left) {
            finishWrites(0);
            print(run(document, {}, false).first);
        }
        auto [row, result] = run(document, {}, true);
        if (document.decoded.pages > 1)
            row.report.notices.push_back(fmt::format("Only page {} of {} is done. --page all does every page.",
                                                     document.page, document.decoded.pages));
        std::future<Notices> written;
        if (!m_options.output.empty()) {
            SavedPage page = pageOf(document, result);
            row.output = m_outputs.claim(document.path, page, false);
            noteReplacing(row);
            written = startWriting(std::move(page), row.output);
        }
        m_writes.emplace_back(std::move(row), std::move(written));
        finishWrites(coreCount());
    }

    /// A large result is written before the next is made, and so is the last one.
    std::future<Notices> startWriting(SavedPage page, const Path& output) const {
        const bool overlaps =
            m_options.images.size() > 1 && coreCount() > 1 && page.image.shape().bytes() < m_mostWaitingBytes;
        if (overlaps && m_options.bits == SavedBits::AsResult) {
            // The result lies in a buffer that the engine wants back.
            Image copy(page.image.shape());
            copyPixels(page.image, copy);
            page.image = copy;
        }
        std::future<Notices> written = std::async(
            overlaps ? std::launch::async : std::launch::deferred,
            [held = std::move(page), output]() mutable { return writeImage(std::exchange(held, {}), output); });
        if (!overlaps)
            written.wait();
        return written;
    }

    /// Waits until no more than so many are unfinished.
    void finishWrites(std::size_t left) {
        const auto isReady = [](const std::future<Notices>& written) {
            return !written.valid() || written.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
        };
        for (; !m_writes.empty() && (m_writes.size() > left || isReady(m_writes.front().second));
             m_writes.pop_front()) {
            auto& [row, written] = m_writes.front();
            try {
                if (written.valid())
                    std::ranges::move(written.get(), std::back_inserter(row.report.notices));
                print(row);
            } catch (const std::exception& error) {
                fail(row.subject.path, Failure::from(error));
            }
        }
    }

    void race(const Document& document) {
        Race race(m_options.recipe.requestFor(document));
        while (race.runNext(m_engine))
            showProgress("Racing on " + pathText(document.path));
        if (race.result().empty())
            throw Error(document.path.string() + ": " + race.laps().back().failure);
        Row row{RunSubject(document), {.notices = document.notices()}};
        if (!m_options.output.empty()) {
            const SavedPage page = pageOf(document, race.result());
            row.output = m_outputs.claim(document.path, page, false);
            noteReplacing(row);
            std::ranges::move(writeImage(page, row.output), std::back_inserter(row.report.notices));
        }
        printRace(race.laps(), row.subject, row.output, row.report.notices, m_options.json);
        if (m_options.verify && std::ranges::any_of(race.laps(), [](const Lap& lap) {
                return lap.report.comparison.value_or(Comparison()).differingPixels > 0;
            }))
            throw Error(document.path.string() + ": the devices' results differ");
    }

    void processStack(const Document& first) {
        const std::optional<Chosen> chosen =
            m_options.wholeStack ? std::optional(chooseForStack(m_engine, m_options.recipe, first)) : std::nullopt;
        const Path output = m_options.output.empty() ? Path() : m_outputs.claim(first.path, {}, true);
        const ScopeExit forgetThresh([this] { m_stackThresh = {}; });
        const auto runPages = [&](TiffWriter* writer) {
            forEachPage(first, [&](const Document& page) {
                showProgress(pathText(page.path) + QString(", page %1 of %2").arg(page.page).arg(first.decoded.pages));
                auto [row, result] = run(page, chosen, true);
                // A default that follows the data's range holds for all pages, as in the window.
                if (row.report.selectsByThresh() && m_options.recipe.chain.chooser() == nullptr &&
                    !m_stackThresh.has("thresh"))
                    m_stackThresh.set("thresh", row.report.selection()["thresh"]);
                if (page.page == 1 && writer != nullptr && first.decoded.hasUnkeptAxes)
                    row.report.notices.emplace_back("The result keeps the pages' order, but not their channels, slices "
                                                    "and frames. With --channel it keeps those.");
                row.output = output;
                if (page.page == 1)
                    noteReplacing(row);
                if (writer != nullptr)
                    writer->add(pageOf(page, result));
                print(row);
            });
        };
        if (output.empty()) {
            runPages(nullptr);
            return;
        }
        saveAtomically(output, [&](std::ostream& stream) {
            if (!isTiffName(output))
                throw Error(fmt::format("only TIFF (.tif) holds all {} pages", first.decoded.pages));
            TiffWriter writer(stream, first.decoded.axes.value_or(StackAxes{.slices = first.decoded.pages}));
            runPages(&writer);
        });
    }

    std::pair<Row, Image> run(const Document& document, const std::optional<Chosen>& chosen, bool listsObjects) {
        Request request = m_options.recipe.requestFor(document);
        request.keepsAll = m_options.verify;
        request.chosen = chosen;
        request.chain.selection.take(m_stackThresh);
        auto [evaluation, result] = runChecked(
            m_engine, m_options,
            document.path.string() + (m_options.allPages ? fmt::format(", page {}", document.page) : ""), request);
        std::ostringstream objects;
        if (m_table != nullptr && listsObjects)
            writeObjectRows(objects, *evaluation.objects(), document);
        if (std::ranges::any_of(evaluation.report().trace.events, &Event::compileMs))
            evaluation.extend([this] { m_engine.finishStoring(); });

        Report report = std::move(evaluation.report());
        const Notices ofFile = document.notices();
        report.notices.insert(report.notices.begin(), ofFile.begin(), ofFile.end());
        if (const std::string unwritten = report.unwrittenText(); !unwritten.empty())
            report.notices.push_back("The kernel leaves " + unwritten + '.');
        std::ranges::move(idleNotices(m_options.recipe.chain), std::back_inserter(report.notices));
        if (!m_options.output.empty())
            std::ranges::move(ResultForm(m_options.recipe.chain, document.metadata(), m_options.bits).notices(),
                              std::back_inserter(report.notices));
        std::ranges::move(m_engine.takeNotices(), std::back_inserter(report.notices));
        return {Row{RunSubject(document), std::move(report), {}, std::move(objects).str()}, result};
    }

    SavedPage pageOf(const Document& document, const Image& result) const {
        try {
            SavedPage page = ResultForm(m_options.recipe.chain, document.metadata(), m_options.bits).pageOf(result);
            if (document.decoded.hasUnkeptAxes && page.metadata.pixelSize)
                page.metadata.pixelSize->spacing = 0;
            return page;
        } catch (const Error& error) {
            throw Error(document.path.string() + ": " + error.what());
        }
    }

    void noteReplacing(Row& row) const {
        if (const std::optional<std::string> notice = m_outputs.replacing(row.output))
            row.report.notices.push_back(*notice);
    }

    void print(const Row& row) {
        if (m_table != nullptr)
            *m_table << row.objects;
        if (m_options.json) {
            printJson(runJson(row.subject, row.report, row.output));
            return;
        }
        printLine(runLine(row.subject, row.report, row.output));
        for (const std::string& notice : row.report.notices) {
            if (m_noticed.emplace(row.subject.path, notice).second)
                printError("notice: " + qs(notice));
        }
    }

    void fail(const Path& path, Failure failure) {
        if (failure.details.isUnknownChannel && m_options.images.size() == 1 && !m_options.hasFolder &&
            m_options.recipeFile.empty())
            throw UsageError(
                "--channel takes grey, red, green, blue, alpha or all, a number from 1, or a name in the file; " +
                failure.message);
        if (std::error_code ignored; is_directory(path, ignored))
            failure.message += " that holds no image";
        printError(failure.fullText());
        if (m_options.jsonErrors)
            printJson({{"input", pathText(path)}, {"output", QJsonValue()}, {"error", failure.message}});
        ++m_failures;
    }

    const Options& m_options;
    std::ostream* m_table;
    OutputPlan& m_outputs;
    ReadAhead m_inputs;
    Engine m_engine;
    std::uint64_t m_mostWaitingBytes = availableMemory() / 16 / coreCount();
    /// A future is not valid where nothing is written.
    std::deque<std::pair<Row, std::future<Notices>>> m_writes;
    std::set<std::pair<Path, std::string>> m_noticed;
    Values m_stackThresh;
    std::size_t m_failures = 0;
};

} // namespace

ExitStatus thresholdImages(const Options& options) {
    requireSeparateFiles(options);
    // It makes the folder for results, in which the table may lie too.
    OutputPlan outputs(options);
    std::size_t failures = 0;
    if (options.objects.empty()) {
        failures = Batch(options, outputs, nullptr).processAll();
    } else {
        saveAtomically(options.objects, [&](std::ostream& table) {
            writeObjectHeading(table);
            failures = Batch(options, outputs, &table).processAll();
            if (failures == options.images.size())
                throw Error("no image gave a result");
        });
    }
    if (!options.savedRecipe.empty() && failures < options.images.size())
        writeRecipe(options.recipe, options.savedRecipe);
    if (!options.savedRecipe.empty() && options.allPages)
        printError("notice: A recipe holds the chain. Give --page all and --whole-stack beside it.");
    return failures == 0 ? ExitStatus::Success : ExitStatus::Failure;
}

} // namespace umatscope
