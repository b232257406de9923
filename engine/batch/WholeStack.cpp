#include "engine/batch/WholeStack.h"

#include "engine/base/StopCheck.h"
#include "engine/ops/histogram/PieceSamples.h"
#include "engine/ops/nodata/NoDataMask.h"
#include "engine/recipe/PageFeed.h"
#include <fmt/format.h>

namespace umatscope {

namespace {

Image preparedOf(Engine& engine, const Recipe& recipe, const Document& page) {
    Request request = recipe.requestFor(page);
    request.chain = {};
    for (const Step& step : recipe.chain.list(Stage::Prepare))
        request.chain.add(step);
    if (request.chain.selectorIndex() == 0)
        return page.source.image;
    return engine.evaluator.evaluate(request, Purpose::Background).outputOf(request.chain.selectorIndex() - 1);
}

} // namespace

Chosen chooseForStack(Engine& engine, const Recipe& recipe, const Document& first, int count,
                      const std::stop_token& stop) {
    if (first.decoded.isLive)
        throw Error("--whole-stack reads the pages twice, which a camera cannot do");
    const Step chooser = *recipe.chain.chooser();
    const Depth depth = preparedOf(engine, recipe, first).depth();
    PieceSamples samples(depth, [&](const PieceSamples::Visit& visit) {
        PageFeed feed(first, recipe.chain.pagesBack(), PageFeed::Course::through(count));
        while (const std::optional<Document> read = feed.next()) {
            const Document& page = *read;
            StopCheck(stop).throwIfStopped(HUGE_VAL);
            const Image prepared = preparedOf(engine, recipe, page);
            if (prepared.depth() != depth)
                throw Error(fmt::format("{}: one thresh cannot serve all pages, since page 1 is {} and page {} is {}",
                                        first.path.string(), name(depth), page.page, name(prepared.depth())));
            const Rect region =
                chooser.values.find(key::region).value_or(Rect{0, 0, prepared.width(), prepared.height()});
            const NoData& noData = page.source.noData;
            visit(validSamples(prepared.view(region), noData ? noData.mask.view(region) : Image()));
        }
    });
    return chooser.operation->choose(samples, chooser.withDefaults(first.source.stepInput()));
}

} // namespace umatscope
