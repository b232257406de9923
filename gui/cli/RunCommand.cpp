#include "engine/base/Memory.h"
#include "engine/base/Parallel.h"
#include "engine/base/ScopeExit.h"
#include "engine/base/StopCheck.h"
#include "engine/base/Text.h"
#include "engine/files/ImageWriter.h"
#include "engine/files/tiff/TiffWriter.h"
#include "engine/platform/Interrupts.h"
#include "gui/cli/BatchLog.h"
#include "gui/cli/ChainOptions.h"
#include "gui/cli/CheckedRun.h"
#include "gui/cli/CommandText.h"
#include "gui/cli/Commands.h"
#include "gui/cli/ObjectCsv.h"
#include "gui/cli/OutputPlan.h"
#include "gui/cli/ReadAhead.h"
#include "gui/cli/RecipeFile.h"
#include "gui/cli/RunText.h"
#include "gui/cli/WholeStack.h"
#include "gui/core/Failure.h"
#include "gui/core/Files.h"
#include "gui/core/Format.h"
#include <fmt/core.h>
#include <sstream>

namespace umatscope {

namespace {

using Notices = std::vector<std::string>;

/// Thresholds the images of one command line on one Engine. Other threads read ahead and write behind it, and all that
/// is printed keeps the order of the inputs.
class Batch {
public:
    explicit Batch(const Options& options)
        : m_options(options), m_outputs(options), m_log(options), m_inputs(options.images, options.recipe.reading()),
          m_engine(options.storage()) {
        if (options.verify && !options.recipe.reference && !options.recipe.chain.selector().operation->hasHostVersion())
            throw UsageError("--verify needs --reference, since a kernel of your own has no host version");
        // No slider moves here, so no step's output is worth keeping for a later run.
        m_engine.evaluator.setBudget(0);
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

    ExitStatus processAll() {
        // Where results are saved, Ctrl+C has to wait until the messages and the tables agree with them.
        std::optional<DeferredInterrupts> interrupts;
        const std::vector<Path>& paths = m_options.images;
        if (!m_options.output.empty() && (paths.size() > 1 || !m_options.objects.empty() || !m_options.values.empty()))
            m_stop = interrupts.emplace().token();
        announce();
        for (std::size_t i = 0; i < paths.size() && !DeferredInterrupts::hasCome(); ++i) {
            if (paths.size() > 1)
                showProgress(QString("[%1/%2] ").arg(i + 1).arg(paths.size()) + pathText(paths[i]));
            try {
                process(m_inputs.next());
            } catch (const UsageError&) {
                m_log.drop();
                conclude();
                throw;
            } catch (const std::exception& error) {
                m_log.drop();
                finishWrites(0);
                if (!DeferredInterrupts::hasCome())
                    fail(paths[i], Failure::from(error));
            }
        }
        return conclude() && m_log.failures() == 0 ? ExitStatus::Success : ExitStatus::Failure;
    }

private:
    void announce() const {
        for (const Path& folder : m_options.folders) {
            if (const std::string skipped = skippedText(folder); !skipped.empty())
                printError("notice: " + pathText(folder) + ": " + qs(skipped));
        }
        if (m_options.wholeStack && m_options.images.size() > 1)
            printError("notice: The method chooses once for each file, and not once for all of them. For one thresh "
                       "throughout, give its number, or join the files into one stack.");
    }

    /// Saves what describes the results. Gives false if a table cannot be saved.
    bool conclude() {
        finishWrites(0);
        if (DeferredInterrupts::hasCome())
            printError(QString("notice: Stopped with %1 of %2 done.")
                           .arg(m_done)
                           .arg(countText(m_options.images.size(), "image")));
        if (m_done == 0) {
            for (const Path& table : {m_options.objects, m_options.values}) {
                if (!table.empty() && m_log.failures() > 0)
                    printError(pathText(table) + " is not written, since no image gave a result");
            }
            return true;
        }
        const bool areSaved = m_log.saveTables();
        if (!m_options.savedRecipe.empty())
            writeRecipe(m_options.recipe, m_options.savedRecipe);
        if (!m_options.savedRecipe.empty() && m_options.allPages && m_options.values.empty())
            printError("notice: A recipe holds the chain. Give --page all and --whole-stack beside it.");
        return areSaved;
    }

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
            ++m_done;
            return;
        }
        if (m_options.allDevices) {
            race(document);
            return;
        }
        for (int left = m_options.repeat; left > 1; --left) {
            finishWrites(0);
            m_log.tell(run(document, {}, false).first);
        }
        auto [row, result] = run(document, {}, true);
        if (document.decoded.pages > 1)
            row.report.notices.push_back(fmt::format("Only page {} of {} is done. --page all does every page.",
                                                     document.page, document.decoded.pages));
        std::future<Notices> written;
        if (!m_options.output.empty()) {
            SavedPage page = pageOf(document, result, row);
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
                m_log.tell(row);
                ++m_done;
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
        RunRow row{RunSubject(document), {.notices = document.notices()}};
        if (!m_options.output.empty()) {
            const SavedPage page = pageOf(document, race.result(), row);
            row.output = m_outputs.claim(document.path, page, false);
            noteReplacing(row);
            std::ranges::move(writeImage(page, row.output), std::back_inserter(row.report.notices));
        }
        printRace(race.laps(), row.subject, row.output, row.report.notices, m_options.json);
        if (m_options.verify && std::ranges::any_of(race.laps(), [](const Lap& lap) {
                return lap.report.comparison.value_or(Comparison()).differingPixels > 0;
            }))
            throw Error(document.path.string() + ": the devices' results differ");
        ++m_done;
    }

    void processStack(const Document& first) {
        const std::optional<Chosen> chosen =
            m_options.wholeStack ? std::optional(chooseForStack(m_engine, m_options.recipe, first, m_stop))
                                 : std::nullopt;
        const Path output = m_options.output.empty() ? Path() : m_outputs.claim(first.path, {}, true);
        const ScopeExit forgetThresh([this] { m_stackThresh = {}; });
        std::vector<std::string> command;
        const auto runPages = [&](TiffWriter* writer) {
            forEachPage(first, [&](const Document& page) {
                showProgress(pathText(page.path) + QString(", page %1 of %2").arg(page.page).arg(first.decoded.pages));
                StopCheck(m_stop).throwIfStopped(HUGE_VAL);
                auto [row, result] = run(page, chosen, true);
                // A default that follows the data's range holds for all pages, as in the window.
                if (row.report.selectsByThresh() && m_options.recipe.chain.chooser() == nullptr &&
                    !m_stackThresh.has(key::thresh))
                    m_stackThresh.set(key::thresh, row.report.selection()["thresh"]);
                if (page.page == 1 && writer != nullptr && first.decoded.hasUnkeptAxes)
                    row.report.notices.emplace_back("The result keeps the pages' order, but not their channels, slices "
                                                    "and frames. With --channel it keeps those.");
                row.output = output;
                if (page.page == 1)
                    noteReplacing(row);
                if (page.page == 1)
                    command = row.command;
                row.command = command;
                if (writer == nullptr) {
                    m_log.tell(row);
                    return;
                }
                writer->add(pageOf(page, result, row));
                m_log.hold(row);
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
        m_log.release();
    }

    std::pair<RunRow, Image> run(const Document& document, const std::optional<Chosen>& chosen, bool listsObjects) {
        Request request = m_options.recipe.requestFor(document);
        request.keepsAll = m_options.verify;
        request.keepsOnlyResult = !m_options.verify && m_options.repeat == 1 && !request.chain.runsApart();
        request.stop = m_stop;
        request.chosen = chosen;
        if (document.page > 1 && request.reference.pages == document.decoded.pages)
            request.reference = readReference(request.reference.path, document.page);
        request.chain.selector().values.take(m_stackThresh);
        auto [evaluation, result] = runChecked(
            m_engine, m_options,
            document.path.string() + (m_options.allPages ? fmt::format(", page {}", document.page) : ""), request);
        std::ostringstream objects;
        if (!m_options.objects.empty() && listsObjects)
            writeObjectRows(objects, *evaluation.objects(), document);
        if (std::ranges::any_of(evaluation.report().trace.events, &Event::compileMs))
            evaluation.extend([this] { m_engine.finishStoring(); });

        Report report = std::move(evaluation.report());
        const Notices ofFile = document.notices(m_options.recipe.options().find(key::thresh));
        report.notices.insert(report.notices.begin(), ofFile.begin(), ofFile.end());
        if (const std::string unwritten = report.unwrittenText(); !unwritten.empty())
            report.notices.push_back("The kernel leaves " + unwritten + '.');
        std::ranges::move(idleNotices(m_options.recipe), std::back_inserter(report.notices));
        std::ranges::move(m_engine.takeNotices(), std::back_inserter(report.notices));
        return {RunRow{RunSubject(document), std::move(report), std::move(objects).str(), commandFor(document)},
                result};
    }

    std::vector<std::string> commandFor(const Document& document) const {
        if (m_options.values.empty())
            return {};
        // No option can hold the text of a kernel that came in a recipe.
        const Path& recipe = m_options.savedRecipe.empty() ? m_options.recipeFile : m_options.savedRecipe;
        const bool needsRecipe = m_options.recipe.chain.runsApart() && !m_options.recipeFile.empty();
        std::vector<std::string> words{"umatscope", "run", document.path};
        std::ranges::move(runOptions(m_options.recipe, document, needsRecipe ? recipe : Path()),
                          std::back_inserter(words));
        if (m_options.allPages && document.decoded.pages > 1)
            words.insert(words.end(), {"--page", "all"});
        if (m_options.wholeStack && document.decoded.pages > 1)
            words.emplace_back("--whole-stack");
        if (m_options.bits != SavedBits::AsResult)
            words.insert(words.end(), {"--bits", m_options.bits == SavedBits::One ? "1" : "8"});
        if (!m_options.objects.empty())
            words.insert(words.end(), {"--objects", document.objectsName(m_options.allPages)});
        return words;
    }

    SavedPage pageOf(const Document& document, const Image& result, RunRow& row) const {
        try {
            return ResultForm(m_options.recipe.chain, document, m_options.bits).pageOf(result, row.report.notices);
        } catch (const Error& error) {
            throw Error(document.path.string() + ": " + error.what());
        }
    }

    void noteReplacing(RunRow& row) const {
        row.replacesFile = m_outputs.replaces(row.output);
        if (row.replacesFile)
            row.report.notices.push_back("The result replaces " + row.output.string() + '.');
    }

    void fail(const Path& path, Failure failure) {
        if (failure.details.isUnknownChannel && m_options.images.size() == 1 && m_options.folders.empty() &&
            m_options.recipeFile.empty())
            throw UsageError(
                "--channel takes grey, red, green, blue, alpha or all, a number from 1, or a name in the file; " +
                failure.message);
        if (std::error_code ignored; is_directory(path, ignored))
            failure.message += " that holds no image" + qs(skippedText(path).empty() ? "" : ". " + skippedText(path));
        m_log.fail(path, failure);
    }

    const Options& m_options;
    /// It makes the folder for results, in which the tables may lie too.
    OutputPlan m_outputs;
    BatchLog m_log;
    ReadAhead m_inputs;
    Engine m_engine;
    std::uint64_t m_mostWaitingBytes = availableMemory() / 16 / coreCount();
    /// A future is not valid where nothing is written.
    std::deque<std::pair<RunRow, std::future<Notices>>> m_writes;
    std::stop_token m_stop;
    Values m_stackThresh;
    /// The images that are done and saved.
    std::size_t m_done = 0;
};

} // namespace

ExitStatus thresholdImages(const Options& options) {
    return Batch(options).processAll();
}

} // namespace umatscope
