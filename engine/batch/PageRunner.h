#pragma once

#include "engine/batch/BatchListener.h"
#include "engine/batch/BatchOrder.h"
#include "engine/batch/RunRow.h"
#include "engine/chain/Engine.h"

namespace umatscope {

/// One for each of an order's products.
using Pages = std::vector<SavedPage>;

/// Runs an order's chain on one page after another, and gives what is to be told and saved of each.
class PageRunner {
public:
    /// All four must outlive it.
    PageRunner(const BatchOrder& order, Engine& engine, BatchListener& listener, const std::stop_token& stop)
        : m_order(order), m_engine(engine), m_listener(listener), m_stop(stop), m_hasTimes(order.hasFootage()) {}

    /// Unless it `listsObjects`, the run is a mere repeat, with no table and no pages.
    std::pair<RunRow, Pages> run(const Document& document, const std::optional<Chosen>& chosen, bool listsObjects);
    SavedPage pageOf(const Document& document, const Image& result, RunRow& row) const;

    /// Whether a page has failed because the labels of the pages before it were too narrow. They are wider from now on.
    bool hasWidenedLabels() const { return m_labelDepth != Depth::U16; }
    /// Forgets what the pages of one file share.
    void endStack() {
        m_stackThresh = {};
        m_stackContest.reset();
        m_labelDepth = Depth::U16;
    }

private:
    Pages picturesOfObjects(Evaluation& evaluation, const Document& document);
    Reference referenceFor(int page);
    std::vector<KernelProblem> problemsOf(const Evaluation& evaluation);
    std::vector<std::string> commandFor(const Document& document) const;
    void keepDefaultThresh(const Report& report);

    const BatchOrder& m_order;
    Engine& m_engine;
    BatchListener& m_listener;
    const std::stop_token& m_stop;
    bool m_hasTimes;
    Values m_stackThresh;
    /// It takes up to 200 launches, so the pages of one shape share it.
    std::optional<Contest> m_stackContest;
    Shape m_contestShape;
    Depth m_labelDepth = Depth::U16;
    Document m_reference;
    std::optional<std::pair<StepReport, std::vector<KernelProblem>>> m_quickChecked;
};

} // namespace umatscope
