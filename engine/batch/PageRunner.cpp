#include "engine/batch/PageRunner.h"

#include "engine/batch/CheckedRun.h"
#include "engine/batch/output/ObjectCsv.h"
#include "engine/recipe/CommandText.h"
#include "engine/recipe/Consistency.h"

#include <fmt/format.h>

namespace umatscope {

std::pair<RunRow, Pages> PageRunner::run(const Document& document, const std::optional<Chosen>& chosen,
                                         bool listsObjects) {
    Request request = m_order.recipe.requestFor(document);
    request.keepsAll = m_order.verify;
    request.keepsOnlyResult =
        !m_order.verify && m_order.repeat == 1 && !request.chain.selector().operation->comparesWithHost;
    request.stop = document.decoded.isLive ? std::stop_token() : m_stop;
    request.chosen = chosen;
    const bool isOneOfMany = m_order.goesThrough(document);
    request.mayBeBlank = isOneOfMany;
    request.choosesOnHost = !isOneOfMany && m_order.images.size() == 1;
    if (request.reference.truth)
        requireTruthFor(document, request.reference.pages);
    if (document.page > 1 && request.reference.pages > 1 && request.reference.pages == document.decoded.pages)
        request.reference = referenceFor(document.page);
    request.chain.selector().values.take(m_stackThresh);
    auto [evaluation, result] = runChecked(
        m_engine, m_order, m_listener,
        document.path.string() + (m_order.allPages || isOneOfMany ? fmt::format(", page {}", document.page) : ""),
        request, !(document.isFootage() || isOneOfMany) || !m_order.output.empty(),
        m_contestShape == document.shape() ? m_stackContest : std::nullopt);
    if (isOneOfMany && evaluation.report().comparison)
        std::tie(m_contestShape, m_stackContest) = std::pair(document.shape(), evaluation.report().comparison->contest);
    std::optional<double> share;
    if (m_listener.wantsShares() || !m_order.values.empty())
        evaluation.extend([&share, &made = evaluation] { share = made.selectedShare(); });
    const Stopwatch tabulating;
    std::vector<std::string> objects;
    if (!m_order.objects.empty() && listsObjects)
        writeObjectRows(*evaluation.objects(), document, m_hasTimes,
                        [&](std::string rows) { objects.push_back(std::move(rows)); });
    const Pages ofObjects = listsObjects ? picturesOfObjects(evaluation, document) : Pages();
    const double tabulatingMs = tabulating.ms();
    if (std::ranges::any_of(evaluation.report().trace.events, &Event::compileMs))
        evaluation.extend([this] { m_engine.finishStoring(); });

    const std::vector<KernelProblem> problems = problemsOf(evaluation);
    Report report = std::move(evaluation.report());
    for (const KernelProblem& problem : problems)
        report.notices.push_back("The kernel has a mistake. " + problem.text + ". \"umatscope check\" finds its line.");
    const std::vector<std::string> ofFile = document.notices(m_order.recipe.options().find(key::thresh));
    report.notices.insert(report.notices.begin(), ofFile.begin(), ofFile.end());
    report.noteUnwritten();
    std::ranges::move(idleNotices(m_order.recipe), std::back_inserter(report.notices));
    std::ranges::move(m_engine.takeNotices(), std::back_inserter(report.notices));
    RunRow row{.source = RunSource(document),
               .report = std::move(report),
               .objects = std::move(objects),
               .command = commandFor(document),
               .share = share,
               .problems = problems};
    if (isOneOfMany)
        keepDefaultThresh(row.report);
    const Stopwatch forming;
    Pages pages = m_order.output.empty() || !listsObjects ? Pages() : Pages{pageOf(document, result, row)};
    pages.insert(pages.end(), ofObjects.begin(), ofObjects.end());
    row.times.save = tabulatingMs + forming.ms();
    return {std::move(row), std::move(pages)};
}

Pages PageRunner::picturesOfObjects(Evaluation& evaluation, const Document& document) {
    Pages pages;
    if (!m_order.labels.empty())
        pages.push_back(pageOfObjects(evaluation.labels(m_labelDepth), document));
    if (!pages.empty() && pages.front().image.depth() != m_labelDepth && m_order.goesThrough(document)) {
        m_labelDepth = Depth::S32;
        throw Error("a frame has more than 65535 objects, which the labels before it cannot number");
    }
    if (!m_order.overlay.empty())
        pages.push_back(pageOfObjects(evaluation.overlay(), document));
    return pages;
}

/// Its file stays open, since finding a video's frames anew for each would take ever longer.
Reference PageRunner::referenceFor(int page) {
    Reference reference = m_order.recipe.reference;
    if (!m_reference.file)
        m_reference = {reference.path, std::make_shared<ImageSource>(m_order.open(reference.path))};
    m_reference.select(m_reference.decode({page, Channel::All}), {.noData = {false}});
    reference.image = m_reference.source.image;
    return reference.truth ? truthOf(m_reference, m_order.recipe.connectivity()) : reference;
}

/// A kernel that is compared may be called verified, so it first gets the quick check that the window gives each text.
std::vector<KernelProblem> PageRunner::problemsOf(const Evaluation& evaluation) {
    const StepReport* done = evaluation.report().userKernel();
    if (done == nullptr || (!evaluation.report().comparison && done->strayBytes == 0))
        return {};
    if (!m_quickChecked || !isSameText(m_quickChecked->first, *done))
        m_quickChecked = {*done, done->details->quickCheck(m_engine, evaluation.request(), evaluation.report())};
    return m_quickChecked->second;
}

std::vector<std::string> PageRunner::commandFor(const Document& document) const {
    if (m_order.values.empty())
        return {};
    // No option can hold the text of a kernel that came in a recipe.
    std::vector<std::string> chainWords;
    if (m_order.recipe.chain.takesSource() && !m_order.recipeFile.empty()) {
        chainWords = m_order.savedRecipe.empty() ? m_order.recipeOverrides : chainWords;
        chainWords.insert(
            chainWords.begin(),
            {"--recipe", (m_order.savedRecipe.empty() ? m_order.recipeFile : m_order.savedRecipe).string()});
    }
    std::vector<std::string> words{"umatscope", "run", document.path.string()};
    std::ranges::move(runOptions(m_order.recipe, document, chainWords), std::back_inserter(words));
    if (m_order.frames)
        words.insert(words.end(), {"--frames", std::to_string(*m_order.frames)});
    else if (m_order.goesThrough(document) && document.page == 1 && !document.decoded.isLive)
        words.insert(words.end(), {"--page", "all"});
    if (m_order.wholeStack && document.decoded.pages > 1)
        words.emplace_back("--whole-stack");
    if (m_order.bits != SavedBits::AsResult)
        words.insert(words.end(), {"--bits", m_order.bits == SavedBits::One ? "1" : "8"});
    const bool isOfAllPages = m_order.allPages || m_order.goesThrough(document);
    const bool hasLabels = !m_order.labels.empty();
    const bool hasOverlay = !m_order.overlay.empty();
    // Without one of these three options, the command would not count the objects.
    const bool hasObjects = !m_order.objects.empty() || (m_order.recipe.chain.measures() && !hasLabels && !hasOverlay);
    for (const auto& [option, isGiven, ending] : {std::tuple{"--objects", hasObjects, "-objects.csv"},
                                                  {"--labels", hasLabels, "-labels.tif"},
                                                  {"--overlay", hasOverlay, "-overlay.tif"}}) {
        if (isGiven)
            words.insert(words.end(), {option, document.nameWith(ending, isOfAllPages).string()});
    }
    return words;
}

SavedPage PageRunner::pageOf(const Document& document, const Image& result, RunRow& row) const {
    try {
        return ResultForm(m_order.recipe.chain, document, m_order.bits).pageOf(result, row.report.notices);
    } catch (const Error& error) {
        throw Error(document.path.string() + ": " + error.what(), error.details());
    }
}

/// A default that follows the data's range holds for all pages, as in the window. A blank page has none.
void PageRunner::keepDefaultThresh(const Report& report) {
    if (const Range& range = report.selected.range; report.selectsByThresh() && range.lowest < range.highest &&
                                                    m_order.recipe.chain.chooser() == nullptr &&
                                                    !m_stackThresh.has(key::thresh))
        m_stackThresh.set(key::thresh, report.selection()[key::thresh]);
}

} // namespace umatscope
