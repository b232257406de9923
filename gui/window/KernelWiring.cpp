#include "gui/window/KernelWiring.h"

#include "engine/watch/Replacing.h"
#include "gui/core/Format.h"
#include "gui/kernel/KernelPanel.h"
#include "gui/program/swap/SwapBar.h"

namespace umatscope {

void connectDebugger(Desk& desk, Models& models, KernelPanel& editor) {
    Debugger& debugger = models.debugger;
    ViewPanel& view = desk.view();
    const auto showProblems = [&] {
        std::vector<Rect> marks;
        const Shape& shape = models.workbench.document().shape();
        const auto mark = [&](const std::vector<Rect>& areas) {
            double marked = 0;
            for (const Rect& area : areas)
                marked += 1.0 * area.width * area.height;
            // A mistake of nearly every pixel has no place to show, and its tint would hide the others.
            if (marked < 0.9 * shape.width * shape.height)
                marks.insert(marks.end(), areas.begin(), areas.end());
        };
        mark(debugger.checked().wrongAreas);
        for (const KernelProblem& problem : debugger.checked().problems)
            mark(problem.areas);
        view.setMarks(desk.workspace() == Workspace::Kernel ? marks : std::vector<Rect>());
    };
    const auto showProbe = [&] { view.setRemark(debugger.probeText(view.hoveredPixel())); };
    QObject::connect(&debugger, &Debugger::problemsChanged, &view, showProblems);
    QObject::connect(&view, &ImageView::hoverChanged, &debugger, showProbe);
    QObject::connect(&debugger, &Debugger::lookChanged, &view, [&, showProbe] {
        showProbe();
        if (const FollowedItem* followed = debugger.followed())
            view.setHighlight(followed->area, "Work-item " + qs(itemText(followed->item)));
        else if (models.workbench.objects().picked() == 0)
            view.setHighlight({}, {});
    });
    QObject::connect(&debugger, &Debugger::wrongPixelReached, &view, [&models](QPoint pixel) {
        models.workbench.viewer().move([&](Viewport& viewport) {
            const QRectF frame({}, viewport.frameSize());
            if (const QPointF place = viewport.toFrame(pixel + QPointF(0.5, 0.5)); !frame.contains(place))
                viewport.panBy(frame.center() - place);
        });
    });
    QObject::connect(&view, &ImageView::clicked, &debugger, [&](QPoint pixel) {
        if (desk.workspace() == Workspace::Kernel)
            debugger.follow(pixel);
    });
    QObject::connect(&desk, &Desk::workspaceChanged, &debugger, [&, showProblems] {
        showProblems();
        if (desk.workspace() != Workspace::Kernel)
            editor.endProbing();
    });
}

void connectSwapping(Desk& desk, Models& models, KernelPanel& editor) {
    Workbench& workbench = models.workbench;
    auto* bar = new SwapBar(desk.program());
    editor.addBar(bar);
    QObject::connect(bar, &SwapBar::refused, &workbench.messages(), &Messages::refuse);
    QObject::connect(&workbench, &Workbench::documentChanged, bar, [bar, &workbench] {
        const auto& capture = workbench.document().source.capture;
        bar->setKernel(capture ? capture->kernel : "");
    });
    // Only a text that has run to its end on the capture, and that the user has started, reaches the program.
    const auto isStarted = std::make_shared<bool>(false);
    QObject::connect(&models.kernel, &KernelDocument::started, bar, [isStarted] { *isStarted = true; });
    QObject::connect(&models.kernel, &KernelDocument::opened, bar, [isStarted] { *isStarted = false; });
    QObject::connect(&workbench.runs(), &Runs::outcomeChanged, bar, [bar, isStarted, &workbench] {
        const Capture* capture = workbench.document().source.capture.get();
        if (workbench.worker().isWaiting(EngineWorker::Slot::Run) || !std::exchange(*isStarted, false) ||
            capture == nullptr || workbench.runs().isStale() || workbench.report().userKernel() == nullptr)
            return;
        bar->offer(replacementOf(*workbench.report().userKernel(), *capture),
                   workbench.report().comparison.value_or(Comparison()).difference.pixels);
    });
}

} // namespace umatscope
