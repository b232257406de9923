#include "gui/image/files/Saver.h"

#include "engine/files/ImageWriter.h"
#include "gui/core/Format.h"

namespace umatscope {
namespace {

std::optional<Failure> failureOf(const std::function<void()>& action) {
    try {
        action();
        return std::nullopt;
    } catch (const std::exception& exception) {
        return Failure::from(exception);
    }
}

} // namespace

std::optional<Saver::Order> Saver::order(Product product) const {
    if (m_workbench.lacksResult())
        return std::nullopt;
    ResultForm form(m_workbench.chain(), m_workbench.document());
    if (product != Product::Result) {
        form.metadata = pageOfObjects({}, m_workbench.document()).metadata;
        form.noDataMask = {};
    }
    return Order{m_workbench.request(), m_workbench.filePlan(), form, product};
}

void Saver::save(const Order& order, const Path& path) {
    ++m_unfinished;
    if (const auto failure = failureOf([&] { FilePlan(order.plan).writesImage(path); })) {
        finish(path, failure);
        return;
    }
    m_workbench.runs().fetch(
        order.request, "Making the result for " + pathText(path.filename()) + ". Ctrl+. stops it",
        [this, path, plan = order.plan, form = order.form](const Image& result) {
            m_ready.push_back({result, form, plan, path});
            m_ready.back().form.bits = bitsFor(path, form.bits);
            if (m_ready.size() == 1)
                writeNext();
        },
        [this, path](const Failure& failure) {
            finish(path, Failure{"cannot save " + pathText(path) + ": " + failure.message});
        },
        order.product);
}

void Saver::writeNext() {
    m_thread.start([this, ready = m_ready.front()](const std::stop_token&) {
        std::vector<std::string> notices;
        const std::optional<Failure> failure = failureOf([&] {
            // Links can have changed while the result was made.
            FilePlan(ready.plan).writesImage(ready.path);
            const SavedPage page = ready.form.pageOf(ready.result, notices);
            std::ranges::move(writeImage(page, ready.path), std::back_inserter(notices));
        });
        return [this, path = ready.path, failure, notices] {
            for (const std::string& notice : notices)
                m_workbench.messages().notify(qs(notice));
            m_ready.pop_front();
            if (m_ready.empty())
                m_workbench.runs().releaseFetched();
            else
                writeNext();
            finish(path, failure);
        };
    });
}

void Saver::finish(const Path& path, const std::optional<Failure>& failure) {
    --m_unfinished;
    if (failure)
        m_workbench.messages().reportLoss(failure->message);
    else
        m_workbench.messages().confirm("Saved " + pathText(path));
    emit ended(path, !failure);
}

} // namespace umatscope
