#include "engine/batch/Batch.h"

#include "engine/base/Memory.h"
#include "engine/base/Parallel.h"
#include "engine/base/ScopeExit.h"
#include "engine/base/StopCheck.h"
#include "engine/base/Text.h"
#include "engine/batch/BatchLog.h"
#include "engine/batch/OutputPlan.h"
#include "engine/batch/PageRunner.h"
#include "engine/batch/ReadAhead.h"
#include "engine/batch/RowClock.h"
#include "engine/batch/WholeStack.h"
#include "engine/batch/output/StackFiles.h"
#include "engine/files/Folders.h"
#include "engine/files/ImageWriter.h"
#include "engine/files/Sidecars.h"
#include "engine/files/video/Video.h"
#include "engine/platform/Interrupts.h"
#include "engine/platform/System.h"
#include "engine/recipe/PageFeed.h"
#include "engine/recipe/RecipeFile.h"

#include <fmt/format.h>

namespace umatscope {
namespace {

using Notices = std::vector<std::string>;

/// Other threads read ahead of it and write behind it, and all that is told keeps the order of the inputs.
class Batch {
public:
    Batch(const BatchOrder& order, const Storage& storage, BatchListener& listener)
        : m_order(order), m_listener(listener), m_outputs(order), m_log(order, listener),
          m_inputs(order.images, order.recipe.reading(), order.open), m_engine(storage) {
        if (order.verify && (!order.recipe.reference || order.recipe.reference.truth) &&
            !order.recipe.chain.selector().operation->hasHostVersion())
            throw Error::ofUsage("--verify needs --reference, since a kernel of your own has no host version");
        // No slider moves here, so no step's output is worth keeping for a later run.
        m_engine.evaluator.setBudget(0);
        // A wrong device is one failure, not one for each image.
        const std::string& device = order.recipe.device;
        if (!device.empty() && lowered(device) != "host")
            m_clock.starting([&] { m_engine.devices.list().find(device); });
        if (m_clock.reading([this] { return m_inputs.isSlowerThan(std::chrono::milliseconds(20)); }))
            m_clock.starting([&] { startDriver(device); });
    }
    Batch(const Batch&) = delete;
    Batch& operator=(const Batch&) = delete;
    ~Batch() { m_engine.finishStoring(); }

    BatchTotals processAll() {
        // Where results are saved, Ctrl+C has to wait until the messages and the tables agree with them.
        std::optional<DeferredInterrupts> interrupts;
        const std::vector<Path>& paths = m_order.images;
        const bool hasTables = !m_order.objects.empty() || !m_order.values.empty();
        // Where an open file cannot lose its name, a half-written one would also stay behind.
        const bool needsTidying = paths.size() > 1 || hasTables || thisSystem.locksOpenFiles;
        if ((!m_order.products().empty() && needsTidying) || cameraNumberOf(paths.front()))
            m_stop = interrupts.emplace().token();
        announce();
        for (std::size_t i = 0; i < paths.size() && !DeferredInterrupts::hasCome(); ++i) {
            m_place = {paths[i], i + 1};
            m_listener.reach(m_place);
            try {
                process(m_clock.reading([this] { return m_inputs.next(); }));
            } catch (const std::exception& exception) {
                m_log.drop();
                const Error error = Error::from(exception);
                if (error.details().isUsage) {
                    conclude();
                    throw;
                }
                finishWrites(0);
                if (!DeferredInterrupts::hasCome())
                    fail(paths[i], error);
            }
        }
        const bool areTablesSaved = conclude();
        return {m_done, m_log.failures(), m_log.objects(), areTablesSaved};
    }

private:
    void announce() const {
        for (const Path& folder : m_order.folders) {
            if (const std::string skipped = skippedText(folder, m_order.takesVideos, m_order.namesOptions);
                !skipped.empty())
                m_listener.notice(folder.string() + ": " + skipped);
        }
        if (m_order.wholeStack && m_order.images.size() > 1)
            m_listener.notice("The method chooses once for each file, and not once for all of them. For one thresh "
                              "throughout, give its number, or join the files into one stack.");
    }

    /// Saves what describes the results. Gives false if a table cannot be saved.
    bool conclude() {
        finishWrites(0);
        if (DeferredInterrupts::hasCome() && m_done < m_order.images.size())
            m_listener.notice(
                fmt::format("Stopped with {} of {} done.", m_done, counted(m_order.images.size(), "image")));
        if (m_done == 0) {
            for (const Path& table : {m_order.objects, m_order.values}) {
                if (!table.empty() && m_log.failures() > 0)
                    m_listener.fail({}, Error(table.string() + " is not written, since no image gave a result"));
            }
            return true;
        }
        const bool areSaved = m_log.saveTables();
        if (!m_order.savedRecipe.empty())
            writeRecipe(m_order.recipe, m_order.savedRecipe);
        if (!m_order.savedRecipe.empty() && m_order.allPages && m_order.values.empty())
            m_listener.notice("A recipe holds the chain. Give --page all and --whole-stack beside it.");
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
        if (m_order.goesThrough(document)) {
            finishWrites(0);
            processStack(document);
            return;
        }
        if (m_order.allDevices) {
            race(document);
            return;
        }
        for (int left = m_order.repeat; left > 1; --left) {
            finishWrites(0);
            RunRow repeated = m_runner.run(document, {}, false).first;
            m_clock.close(repeated.times);
            m_log.tell(repeated);
        }
        auto [row, pages] = m_runner.run(document, {}, true);
        if (document.decoded.pages > 1 && !m_order.frames)
            row.report.notices.push_back(
                fmt::format("Only {} {} of {} is done.", document.pageNoun(), document.page, document.decoded.pages) +
                optionHint(fmt::format("--page all does every {}.", document.pageNoun())));
        std::future<Notices> written;
        std::vector<Path> paths;
        for (const Product product : m_order.products())
            paths.push_back(m_outputs.claim(product, document.path, pages[paths.size()], false));
        noteReplacing(row, paths);
        if (!paths.empty())
            written = m_clock.saving([&, &made = pages] { return startWriting(std::move(made), paths); });
        m_clock.close(row.times);
        m_writes.emplace_back(std::move(row), std::move(written));
        finishWrites(coreCount());
    }

    /// A large result is written before the next is made, and so is the last one.
    std::future<Notices> startWriting(Pages pages, const std::vector<Path>& paths) const {
        const bool overlaps = m_order.images.size() > 1 && coreCount() > 1 &&
                              pages.size() * pages.front().image.shape().bytes() < m_mostWaitingBytes;
        for (SavedPage& page : overlaps ? std::span(pages) : std::span<SavedPage>()) {
            // A picture can lie in a buffer that the engine wants back.
            Image copy(page.image.shape());
            copyPixels(page.image, copy);
            page.image = copy;
        }
        std::future<Notices> written = std::async(
            overlaps ? std::launch::async : std::launch::deferred,
            [held = std::move(pages), paths]() mutable { return writeImages(std::exchange(held, {}), paths); });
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
                    std::ranges::move(m_clock.saving([&future = written] { return future.get(); }),
                                      std::back_inserter(row.report.notices));
                m_log.tell(row);
                ++m_done;
            } catch (const std::exception& error) {
                fail(row.source.path, Error::from(error));
            }
        }
    }

    void race(const Document& document) {
        Race race(m_order.recipe.requestFor(document));
        while (race.runNext(m_engine))
            m_listener.reach(m_place);
        if (race.result().empty())
            throw Error(document.path.string() + ": " + race.laps().back().failure);
        RunRow row{RunSource(document), {.notices = document.notices()}};
        if (!m_order.output.empty()) {
            const SavedPage page = m_runner.pageOf(document, race.result(), row);
            noteReplacing(row, {m_outputs.claim(Product::Result, document.path, page, false)});
            std::ranges::move(writeImage(page, row.output), std::back_inserter(row.report.notices));
        }
        m_listener.tellRace(row, race.laps());
        if (m_order.verify && std::ranges::any_of(race.laps(), [](const Lap& lap) {
                return lap.report.comparison.value_or(Comparison()).difference.pixels > 0;
            }))
            throw Error(document.path.string() + ": the devices' results differ");
        ++m_done;
    }

    /// 0 for a camera without an end.
    int pagesToDo(const Document& first) const {
        return first.decoded.isLive ? m_order.frames.value_or(0)
                                    : std::min(m_order.frames.value_or(INT_MAX), first.decoded.pages - first.page + 1);
    }

    void processStack(const Document& first) {
        if (m_order.allDevices)
            throw Error::ofUsage("--device all races on one page. Give --frames 1");
        std::vector<Path> paths;
        for (const Product product : m_order.products())
            paths.push_back(m_outputs.claim(product, first.path, {}, true, first.isFootage()));
        const ScopeExit endStack([this] { m_runner.endStack(); });
        if (first.decoded.isLive) {
            record(first, paths);
            return;
        }
        try {
            savePages(first, paths);
        } catch (const Error&) {
            // The pages are done again if one of them has needed wider labels.
            if (!m_runner.hasWidenedLabels())
                throw;
            m_log.drop();
            savePages(first, paths);
        }
        if (!paths.empty())
            m_log.release();
        ++m_done;
    }

    void savePages(const Document& first, const std::vector<Path>& paths) {
        StackFiles files(paths, first, pagesToDo(first));
        runPages(first, paths, files, [&](const RunRow& row) { paths.empty() ? m_log.tell(row) : m_log.hold(row); });
        files.commit();
    }

    /// What a camera has given cannot be had again, so it is kept when Ctrl+C or any failure ends the recording.
    void record(const Document& first, const std::vector<Path>& paths) {
        StackFiles files(paths, first, pagesToDo(first));
        std::size_t frames = 0;
        try {
            runPages(first, paths, files, [&](const RunRow& row) {
                m_log.tellLive(row);
                files.keep();
                ++frames;
            });
        } catch (const std::exception& failure) {
            if (frames == 0)
                throw;
            files.commit();
            ++m_done;
            throw Error(fmt::format("the recording is kept up to frame {}, and ends there: {}", frames,
                                    Error::from(failure).what()));
        }
        files.commit();
        ++m_done;
    }

    void runPages(const Document& first, const std::vector<Path>& paths, StackFiles& files,
                  const std::function<void(const RunRow&)>& tell) {
        const int count = pagesToDo(first) > 0 ? pagesToDo(first) : INT_MAX;
        const std::optional<Chosen> chosen =
            m_order.wholeStack ? std::optional(chooseForStack(m_engine, m_order.recipe, first, count, m_stop))
                               : std::nullopt;
        const bool takesYuv = !m_order.verify && !m_order.recipe.chain.mayTakeColours() &&
                              first.channel <= Channel::Blue && first.band.empty() && !first.noData.value &&
                              m_order.overlay.empty();
        PageFeed feed(first, m_order.recipe.chain.pagesBack(), PageFeed::Course::through(count, takesYuv));
        std::vector<std::string> command;
        int dropped = 0;
        for (int done = 0; done == 0 || !(first.decoded.isLive && m_stop.stop_requested()); ++done) {
            const std::optional<Document> page = m_clock.reading([&] { return feed.next(); });
            if (!page)
                break;
            m_listener.reach({page->path, m_place.image, page->page - first.page + 1, pagesToDo(first)});
            StopCheck(first.decoded.isLive ? std::stop_token() : m_stop).throwIfStopped(HUGE_VAL);
            dropped += page->decoded.droppedFrames;
            if (done > 0)
                feed.feedBus(m_engine.evaluator);
            auto [row, pages] = m_runner.run(*page, chosen, true);
            row.output = m_order.output.empty() ? Path() : paths.front();
            if (done == 0) {
                noteFirstPage(row, first, paths);
                command = row.command;
            }
            row.command = command;
            m_clock.saving(
                [&, &made = pages, &notices = row.report.notices] { files.add(std::move(made), *page, notices); });
            m_clock.close(row.times);
            tell(row);
        }
        noteEnd(first, feed, dropped);
    }

    std::string optionHint(const std::string& hint) const { return m_order.namesOptions ? ' ' + hint : ""; }

    void noteFirstPage(RunRow& row, const Document& first, const std::vector<Path>& paths) const {
        if (m_order.recipe.chain.measures() && first.decoded.hasChannelPlanes && first.decoded.channel == 0)
            row.report.notices.emplace_back("The objects of all channels are counted, page by page." +
                                            optionHint("--channel takes one."));
        if (isTiffName(row.output) && first.decoded.hasUnkeptAxes)
            row.report.notices.emplace_back("The result keeps the pages' order, but not their channels, slices "
                                            "and frames. It keeps those if one channel is chosen." +
                                            optionHint("--channel chooses one."));
        noteReplacing(row, paths);
    }

    void noteEnd(const Document& first, const PageFeed& feed, int droppedFrames) {
        for (const std::string& notice : first.decoded.isLive ? Notices() : feed.lastNotices())
            m_log.notice(first.path, notice);
        if (droppedFrames > 0)
            m_log.notice(first.path, "The camera was faster than the chain for so long that " +
                                         counted(droppedFrames, "frame") + " had to be dropped.");
    }

    /// `paths` are those of the order's products.
    void noteReplacing(RunRow& row, const std::vector<Path>& paths) const {
        row.output = m_order.output.empty() ? Path() : paths.front();
        for (const Path& path : paths) {
            if (!m_outputs.replaces(path))
                continue;
            row.replacesFile = true;
            row.report.notices.push_back("The result replaces " + path.string() + '.');
            for (const Path& sidecar : sidecarsOf(path))
                row.report.notices.push_back(
                    sidecar.string() + " describes the old file, and GDAL will apply it to the new one. Remove it.");
        }
    }

    void fail(const Path& path, const Error& error) {
        std::string message = error.what();
        if (error.details().isUnknownChannel && m_order.images.size() == 1 && m_order.folders.empty() &&
            m_order.recipeFile.empty())
            throw Error::ofUsage(
                "--channel takes grey, red, green, blue, alpha or all, a number from 1, or a name in the file; " +
                message);
        if (std::error_code ignored; is_directory(path, ignored))
            message += " that holds no image" +
                       (skippedText(path).empty() ? "" : ". " + skippedText(path, false, m_order.namesOptions));
        m_log.fail(path, Error(message, error.details()));
    }

    RowClock m_clock;
    const BatchOrder& m_order;
    BatchListener& m_listener;
    BatchListener::Place m_place;
    /// It makes the folder for results, in which the tables may lie too.
    OutputPlan m_outputs;
    BatchLog m_log;
    ReadAhead m_inputs;
    Engine m_engine;
    std::uint64_t m_mostWaitingBytes = availableMemory() / 16 / coreCount();
    /// A future is not valid where nothing is written.
    std::deque<std::pair<RunRow, std::future<Notices>>> m_writes;
    std::stop_token m_stop;
    PageRunner m_runner{m_order, m_engine, m_listener, m_stop};
    /// The images that are done and saved.
    std::size_t m_done = 0;
};

} // namespace

BatchTotals runBatch(const BatchOrder& order, const Storage& storage, BatchListener& listener) {
    return Batch(order, storage, listener).processAll();
}

} // namespace umatscope
