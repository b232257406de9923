#include "gui/cache/TourPanel.h"

#include "gui/look/WidgetMakers.h"

namespace umatscope {
namespace {

struct TourStop {
    const char* title;
    const char* text;
    const char* control;
    const char* place;
};

constexpr std::array steps{
    TourStop{
        "Drag Thresh",
        "Each move runs a small program, a kernel, on your device. Thresh is only an argument to it, so the program "
        "that is in memory serves again: the right side says Memory hit.",
        "Thresh", ""},
    TourStop{"Move Stride to a value with no dot",
             "Stride is a build option: it is baked into the program. A new value needs a new program, so the right "
             "side says Compiled, and the run takes far longer.",
             "Stride", ""},
    TourStop{"Click the first dot under Stride",
             "A dot marks a program that is in the cache, so jumping to it is a hit. Dragging there would compile each "
             "value on the way. Below, tall bars are compiles and short ones are hits.",
             "Stride", "History"},
    TourStop{"Choose \"Clear memory\" under Clear, then drag Thresh",
             "Every program is also kept on disk. A disk hit loads it without compiling, just as the next start of "
             "UMatScope will. The right side keeps it in sight while memory hits follow.",
             "Thresh", "Cache"},
    TourStop{
        "Press \"Start tuning\"",
        "Stride, vector width and local size change the speed and never the result. The tuner measures them on your "
        "device and remembers the winner.",
        "Thresh", "Tune"},
};

} // namespace

TourPanel::TourPanel()
    : m_back(makeButton("Back", "The previous step", [this] { goTo(m_step - 1); })),
      m_next(makeButton("Next", "The next step", [this] { goTo(m_step + 1); })) {
    m_title->setObjectName("tour title");
    m_title->setTone(Tone::Disk);
    m_title->setMinimumWidth(1);
    setAutoFillBackground(true);
    setBackgroundRole(QPalette::Base);
    auto* layout = makePageLayout(this);
    layout->setContentsMargins(10, 6, 10, 8);
    layout->addLayout(
        makeRow({m_title, nullptr, m_back, m_next, makeButton("End tour", "Help offers it again.", [this] {
                     hide();
                     emit ended();
                 })}));
    layout->addWidget(m_text);
    hide();
}

void TourPanel::goTo(int step) {
    m_step = step;
    m_title->setText(QString("%1 of %2: %3").arg(step + 1).arg(steps.size()).arg(steps.at(step).title));
    m_text->setText(steps.at(step).text);
    m_back->setEnabled(step > 0);
    m_next->setEnabled(step + 1 < std::ssize(steps));
    show();
    emit pointsAt(steps.at(step).control, steps.at(step).place);
}

} // namespace umatscope
