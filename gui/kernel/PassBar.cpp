#include "gui/kernel/PassBar.h"

#include "engine/userkernel/Passes.h"
#include "gui/core/Format.h"
#include "gui/look/FrameImage.h"
#include "gui/look/WidgetMakers.h"

#include <QBoxLayout>
#include <QPointer>
#include <QToolButton>

namespace umatscope {
namespace {

constexpr int thumbnailSide = 30;

QImage thumbnailOf(Engine& engine, const Request& request, std::size_t pass) {
    const Frame frame{.pixels = thumbnailOfPass(engine, request, pass, 4 * thumbnailSide)};
    return frame.pixels.empty() ? QImage() : asQImage(frame).copy();
}

} // namespace

PassBar::PassBar(Workbench& workbench, Debugger& debugger) : m_workbench(workbench), m_debugger(debugger) {
    setAccessibleName("Passes");
    setLayout(makeRow({}));
    layout()->setContentsMargins({});
    // Many passes share the room, and do not widen the window.
    setMinimumWidth(thumbnailSide);
    connect(&debugger, &Debugger::lookChanged, this, [this] {
        if (!m_buttons.empty() && !m_buttons.at(pass())->isChecked()) {
            refresh();
            emit chosen();
        }
    });
    hide();
}

std::size_t PassBar::pass() const {
    const std::size_t last = std::max<std::size_t>(1, m_entries.size()) - 1;
    return std::min(last, m_debugger.shownPass().value_or(last));
}

void PassBar::display(const std::vector<BoundPass>& passes) {
    std::vector<std::string> entries;
    std::ranges::transform(passes, std::back_inserter(entries), &BoundPass::entry);
    if (std::exchange(m_entries, entries) != entries) {
        qDeleteAll(std::exchange(m_buttons, {}));
        for (std::size_t index = 0; entries.size() > 1 && index < entries.size(); ++index) {
            QToolButton* button = m_buttons.emplace_back(new QToolButton);
            button->setAccessibleName("Pass " + qs(entries[index]));
            button->setToolTip("Show the picture and the arguments of this pass.");
            button->setCheckable(true);
            button->setAutoExclusive(true);
            button->setFocusPolicy(Qt::TabFocus);
            button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
            button->setIconSize({thumbnailSide, thumbnailSide});
            button->setMinimumWidth(thumbnailSide);
            connect(button, &QToolButton::clicked, this, [this, index] {
                m_debugger.showPass(index + 1 < m_entries.size() ? std::optional(index) : std::nullopt);
                emit chosen();
            });
            qobject_cast<QBoxLayout*>(layout())->insertWidget(static_cast<int>(index), button);
        }
    }
    refresh();
    setHidden(m_buttons.empty());
    askForPictures();
}

void PassBar::showTimes(const StepReport* done) {
    std::map<std::string, std::pair<double, int>> sums;
    for (const KernelRun& run : done != nullptr ? done->kernels : std::vector<KernelRun>()) {
        sums[run.launch.kernel].first += run.launch.kernelMs;
        sums[run.launch.kernel].second += run.launch.count;
    }
    m_times.clear();
    for (const auto& [entry, sum] : sums)
        m_times[entry] = sum.first / sum.second;
    m_arePicturesDue = done != nullptr;
}

void PassBar::refresh() {
    for (std::size_t index = 0; index < m_buttons.size(); ++index) {
        const std::string& entry = m_entries[index];
        m_buttons[index]->setText(qs(entry) + '\n' +
                                  (m_times.contains(entry) ? durationText(m_times.at(entry)) : "not run"));
        m_buttons[index]->setChecked(index == pass());
    }
}

void PassBar::showEvent(QShowEvent* /*event*/) {
    askForPictures();
}

/// It waits until the sliders rest, and one question at a time is under way.
void PassBar::askForPictures() {
    if (m_isAsking || !isVisible() || !std::exchange(m_arePicturesDue, false))
        return;
    m_isAsking = true;
    const auto end = [bar = QPointer(this)](const std::vector<QImage>& images) {
        if (!bar)
            return;
        bar->m_isAsking = false;
        for (std::size_t index = 0; images.size() == bar->m_buttons.size() && index < images.size(); ++index)
            bar->m_buttons[index]->setIcon(QPixmap::fromImage(images[index]));
        bar->askForPictures();
    };
    m_workbench.worker().postStep({[end, request = m_workbench.request(), count = m_buttons.size()](Engine& engine) {
                                       std::vector<QImage> images(count);
                                       for (std::size_t pass = 0; pass < count; ++pass)
                                           images[pass] = thumbnailOf(engine, request, pass);
                                       return [end, images] { end(images); };
                                   },
                                   [end](const Failure&) { end({}); }});
}

} // namespace umatscope
