#include "gui/kernel/Debugger.h"

#include "engine/userkernel/Passes.h"
#include "engine/userkernel/checking/Checking.h"
#include "gui/core/Format.h"

namespace umatscope {
namespace {

/// Why it has failed, or empty.
QString failureOf(const std::function<void()>& attempt) {
    try {
        attempt();
        return {};
    } catch (const Error& error) {
        return sentence(error.what());
    }
}

/// What is shown in place of the result, and its range. A probe goes before a pass.
std::pair<Image, Range> pictureFor(Engine& engine, const Request& request, const std::optional<ProbeOrder>& probe,
                                   std::optional<std::size_t> pass) {
    if (probe) {
        const Image values = probeExpression(engine, request, *probe).picture;
        return {values, finiteRange(values)};
    }
    const PassPicture picture = pass ? pictureOfPass(engine, request, *pass) : PassPicture();
    return {picture.image, picture.range};
}

} // namespace

Debugger::Debugger(Workbench& workbench, KernelDocument& document) : m_workbench(workbench), m_document(document) {
    connect(&workbench.runs(), &Runs::outcomeChanged, this, &Debugger::followOutcome);
    connect(&workbench.runs(), &Runs::stopped, this, [this] {
        std::exchange(m_stop, {}).request_stop();
        m_checkStop.request_stop();
    });
    connect(&document, &KernelDocument::replaced, this, [this] { m_checkStop.request_stop(); });
    connect(&workbench, &Workbench::documentChanged, this, &Debugger::lookAway);
    connect(&document, &KernelDocument::replaced, this, &Debugger::lookAway);
    connect(&document, &KernelDocument::switched, this, &Debugger::forget);
    // Values would soon stand beside the wrong lines. They come back with the next run.
    connect(&document, &KernelDocument::stateChanged, this, [this] {
        if (!m_document.isInChain() && (m_probe || m_followed || m_pass)) {
            m_probe.reset();
            m_pass.reset();
            show({});
        }
    });
}

Request Debugger::stoppable() const {
    Request request = m_document.request();
    request.stop = m_stop.get_token();
    return request;
}

void Debugger::forget() {
    m_search = m_search == Search::Checking ? m_search : Search::QuickCheck;
    m_checked = {};
    m_checkedText.clear();
    m_checkedRequest = {};
    m_wrongItem.reset();
    emit problemsChanged();
}

void Debugger::abandonCheck() {
    m_search = Search::QuickCheck;
    forget();
}

void Debugger::noteIfOutdated() {
    if (m_search != Search::Checked)
        return;
    const Request now = m_document.request();
    if (now.chain == m_checkedRequest.chain && now.source.image.isSame(m_checkedRequest.source.image))
        return;
    m_search = Search::Outdated;
    m_checked = {m_checked.problems};
    for (KernelProblem& problem : m_checked.problems)
        problem.areas.clear();
    m_checkedRequest = {};
    emit problemsChanged();
}

void Debugger::followOutcome() {
    const StepReport* done = m_workbench.runs().isStale() ? nullptr : m_workbench.report().userKernel();
    const bool isNew = done != nullptr && !(m_quickChecked && isSameText(*m_quickChecked, *done));
    if ((isNew || done == nullptr) && (m_checkedText != m_document.text() || m_workbench.runs().outcome().empty()))
        forget();
    if (isNew || done == nullptr) {
        m_quickChecked = done != nullptr ? std::optional(*done) : std::nullopt;
        m_needsQuickCheck = isNew && m_search == Search::QuickCheck;
    }
    noteIfOutdated();
    if (m_needsQuickCheck || m_probe || m_pixel || m_pass)
        lookSoon();
}

void Debugger::check() {
    if (m_workbench.document().empty() || m_search == Search::Checking)
        return;
    // The marks and the values of the wrong pixels have to belong to the picture.
    if (!m_document.isInChain())
        m_document.run();
    m_search = Search::Checking;
    emit problemsChanged();
    Request request = m_document.request();
    m_checkStop = {};
    request.stop = m_checkStop.get_token();
    m_workbench.worker().post({[this, request, text = m_document.text()](Engine& engine) {
                                   return [this, text, request, checked = checkKernel(engine, request)] {
                                       if (request.stop.stop_requested())
                                           return abandonCheck();
                                       m_checkedRequest = request;
                                       std::tie(m_search, m_checked, m_checkedText) =
                                           std::tuple(Search::Checked, checked, text);
                                       emit problemsChanged();
                                       noteIfOutdated();
                                   };
                               },
                               [this](const Failure& failure) {
                                   abandonCheck();
                                   if (!m_checkStop.stop_requested())
                                       emit failed(failure);
                               },
                               "Checking the kernel. Ctrl+. stops it"});
}

void Debugger::probe(std::optional<ProbeOrder> order) {
    if (order && m_probe && order->line == m_probe->line && order->expression == m_probe->expression)
        return;
    m_probe = std::move(order);
    m_look.picture = {};
    m_look.probeFailure = m_probe && !m_document.isInChain() ? "Ctrl+Enter has to run this text first." : "";
    m_probe || m_pass ? lookSoon() : m_workbench.viewer().setProbedValues({}, {});
    emit lookChanged();
}

void Debugger::followWrong(bool goesBack) {
    const std::shared_ptr<const WrongItems> wrong = m_checked.wrongItems;
    if (!m_document.isInChain()) {
        m_workbench.messages().confirm("Ctrl+Enter has to run this text first");
        return;
    }
    if (!wrong) {
        // A mistake that only the small test image shows has areas, but no work-items of the real launch.
        const auto marked =
            std::ranges::find_if(m_checked.problems, [](const KernelProblem& each) { return !each.areas.empty(); });
        if (marked == m_checked.problems.end()) {
            m_workbench.messages().confirm(m_search == Search::Checked
                                               ? "Check has marked no pixel of this image"
                                               : "Check (F6) has to find the wrong pixels first");
            return;
        }
        const QPoint pixel(marked->areas.front().x, marked->areas.front().y);
        follow(pixel);
        emit wrongPixelReached(pixel);
        return;
    }
    const WorkItem item = wrong->next(m_wrongItem ? std::optional(m_wrongItem->item) : std::nullopt, goesBack);
    const Rect area = wrong->areaOf(item);
    m_wrongItem = {wrong->pass(), item};
    m_pixel = QPoint(area.x, area.y);
    emit wrongPixelReached(*m_pixel);
    lookSoon();
}

void Debugger::follow(std::optional<QPoint> pixel) {
    m_wrongItem.reset();
    m_pixel = pixel;
    if (pixel && !m_document.isInChain())
        m_workbench.messages().confirm(
            "Ctrl+Enter runs this text, and then shows that pixel's values beside its lines");
    if (pixel)
        lookSoon();
}

void Debugger::showPass(std::optional<std::size_t> pass) {
    m_pass = pass;
    m_pass || m_probe ? lookSoon() : m_workbench.viewer().setProbedValues({}, {});
    emit lookChanged();
}

void Debugger::lookAway() {
    m_pass.reset();
    m_probe.reset();
    m_pixel.reset();
    show({});
}

void Debugger::lookSoon() {
    m_isDue = true;
    if (!m_isLooking)
        look();
}

/// It waits until the sliders rest, and one look at a time is under way.
void Debugger::look() {
    m_isDue = false;
    const bool checksQuickly = std::exchange(m_needsQuickCheck, false);
    const bool isInChain = m_document.isInChain();
    if (m_workbench.document().empty() || !(checksQuickly || (isInChain && (m_probe || m_pixel || m_pass))))
        return;
    m_isLooking = true;
    const auto work = [checksQuickly, request = stoppable(), probe = isInChain ? m_probe : std::nullopt,
                       pixel = isInChain ? m_pixel : std::nullopt, exactly = m_wrongItem,
                       pass = isInChain ? m_pass : std::nullopt](Engine& engine) {
        Look found;
        if (checksQuickly && engine.shown) {
            Request ran = engine.shown->request();
            ran.stop = request.stop;
            found.problems = quickCheckKernel(engine, ran, engine.shown->report());
        }
        found.probeFailure =
            failureOf([&] { std::tie(found.picture, found.range) = pictureFor(engine, request, probe, pass); });
        if (pixel)
            found.followFailure =
                failureOf([&] { found.followed = followPixel(engine, request, pixel->x(), pixel->y(), exactly); });
        return found;
    };
    const auto end = [this](const Look& found) {
        m_isLooking = false;
        if (found.problems && !m_needsQuickCheck && m_search == Search::QuickCheck) {
            m_checked.problems = *found.problems;
            emit problemsChanged();
        }
        m_isDue ? look() : show(m_document.isInChain() ? found : Look());
    };
    m_workbench.worker().postStep({[work, end](Engine& engine) { return [end, found = work(engine)] { end(found); }; },
                                   [end](const Failure& failure) { end({.followFailure = sentence(failure.message)}); },
                                   m_probe || m_pixel ? "Probing the kernel. Ctrl+. stops it" : ""});
}

void Debugger::show(const Look& found) {
    m_look = found;
    m_followed = m_pixel ? found.followed : std::nullopt;
    m_workbench.viewer().setProbedValues(m_probe || m_pass ? found.picture : Image(), found.range);
    if (!found.followFailure.isEmpty() && std::exchange(m_pixel, {}))
        m_workbench.messages().refuse(found.followFailure);
    emit lookChanged();
}

QString Debugger::passText(std::optional<QPoint> pixel) const {
    const Image& picture = m_look.picture;
    QString title = "The picture after pass " + QString::number(m_pass.value_or(0) + 1);
    if (!pixel || picture.empty() || !picture.shape().contains({pixel->x(), pixel->y(), 1, 1}))
        return title;
    QStringList samples;
    for (const double value : picture.pixel(pixel->x(), pixel->y()))
        samples << sampleText(value, picture.depth());
    return title + " is " + samples.join(", ");
}

QString Debugger::probeText(std::optional<QPoint> pixel) const {
    if (!m_probe && m_pass)
        return m_look.probeFailure.isEmpty() ? passText(pixel) : m_look.probeFailure;
    if (!m_probe || !m_look.probeFailure.isEmpty())
        return m_probe ? m_look.probeFailure : "";
    const QString title = qs(m_probe->expression) + " after line " + QString::number(m_probe->line);
    if (m_look.picture.empty())
        return title + "…";
    if (pixel && m_look.picture.shape().contains({pixel->x(), pixel->y(), 1, 1})) {
        QStringList lanes;
        for (const double value : m_look.picture.pixel(pixel->x(), pixel->y()))
            lanes << sampleText(value, Depth::F32);
        return title + (std::isnan(m_look.picture.at(pixel->x(), pixel->y())) ? ": NaN, or the line never ran here"
                                                                              : " is " + lanes.join(", "));
    }
    return title + ": black is " + roundedText(m_look.range.lowest, 5) + ", white " +
           roundedText(m_look.range.highest, 5);
}

} // namespace umatscope
