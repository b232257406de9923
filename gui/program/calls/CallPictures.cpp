#include "gui/program/calls/CallPictures.h"

#include "engine/watch/snapshot/SnapshotFile.h"
#include "gui/core/Format.h"
#include "gui/image/view/ImageView.h"
#include "gui/look/Label.h"
#include "gui/look/Segments.h"
#include "gui/look/WidgetMakers.h"

#include <QAction>
#include <QStackedLayout>

namespace umatscope {
namespace {

/// In OpenCV's order, as the program sees them.
QString samplesAt(const Image& image, QPoint pixel) {
    std::vector<double> values = image.pixel(pixel.x(), pixel.y());
    if (values.size() >= 3)
        std::swap(values[0], values[2]);
    QStringList texts;
    for (const double value : values)
        texts << sampleText(value, image.depth());
    return texts.size() == 1 ? texts.first() : (texts.size() >= 3 ? "BGR (" : "(") + texts.join("; ") + ')';
}

} // namespace

CallPictures::CallPictures(Inspection& inspection)
    : m_inspection(inspection), m_view(new ImageView(m_viewer)), m_pages(new QStackedLayout(this)),
      m_why(Label::paragraph()), m_cursor(Label::figures()) {
    setAutoFillBackground(true);
    setBackgroundRole(QPalette::Dark);
    m_view->setAccessibleName("Picture of the call");
    m_cursor->setObjectName("call cursor");
    m_cursor->setQuiet(true);
    m_cursor->setFont(fontOf(TypeSize::Small));
    for (const char* title : {"Output", "Input", "Side by side"}) {
        const auto mode = static_cast<Mode>(m_modes.size());
        m_modes.emplace_back(new QAction(title, this))->setCheckable(true);
        connect(m_modes.last(), &QAction::triggered, this, [this, mode] { setMode(mode); });
    }
    connect(m_modes.emplace_back(new QAction("Next image", this)), &QAction::triggered, this, [this] {
        ++m_turn;
        display();
    });
    auto* bar = new QWidget;
    QHBoxLayout* row = makeRow({m_cursor, new Segments(m_modes, "Show the call's")});
    row->setStretch(0, 1);
    row->setContentsMargins(spacing::margin, spacing::gap, spacing::margin, spacing::gap);
    bar->setLayout(row);
    m_pages->addWidget(makeOffer());
    m_pages->addWidget(stacked({m_view, bar}, m_view));

    connect(&inspection, &Inspection::selectionChanged, this, &CallPictures::followSelection);
    connect(m_view, &ImageView::hoverChanged, this, &CallPictures::showCursor);
    followSelection();
}

CallPictures::~CallPictures() {
    // It refers to the viewer.
    delete m_view;
}

QWidget* CallPictures::makeOffer() {
    m_take = makeButton("Take this frame's pictures",
                        "Runs the program again, and keeps the images of each call in this frame.",
                        [this] { emit picturesWanted(m_inspection.frame().value_or(0) + 1); });
    m_why->setObjectName("why no picture");
    m_why->setQuiet(true);
    m_why->setAlignment(Qt::AlignCenter);
    auto* offer = new QWidget;
    QVBoxLayout* column = makePageLayout(offer);
    column->addStretch();
    column->addWidget(m_why);
    column->addWidget(m_take, 0, Qt::AlignHCenter);
    column->addStretch();
    return offer;
}

void CallPictures::followSelection() {
    const Watch& watch = m_inspection.watch();
    const std::optional<std::uint64_t> call = m_inspection.call();
    const bool isPictured = std::ranges::any_of(m_inspection.neighbours(), [this](const CallGroup& each) {
        return !m_inspection.picturesOf(each.first).empty();
    });
    m_take->setVisible(watch.isLive() && !isPictured && m_inspection.frame());
    m_take->setEnabled(watch.state().hasEnded);
    m_why->setText(
        isPictured                   ? "This call has no image whose layout is known."
        : watch.snapshot().frame > 0 ? QString("The pictures are those of frame %1.").arg(watch.snapshot().frame)
        : !watch.isLive()
            ? "A record has no pictures. A snapshot, which is saved while the program runs, has those of one frame."
        : watch.state().hasEnded ? "Pictures are taken only on request, since they slow the program down."
                                 : "Pictures can be taken once the program has ended, or has been stopped.");
    const std::vector<const CallPicture*> pictures =
        call ? m_inspection.picturesOf(*call) : std::vector<const CallPicture*>();
    m_pages->setCurrentIndex(pictures.empty() ? 0 : 1);
    if (std::exchange(m_pictures, pictures) == pictures)
        return;
    m_sources = {};
    m_turn = 0;
    for (const CallPicture* picture : pictures)
        m_sources.at(picture->isOutput != 0 ? 1 : 0).emplace_back(imageOf(*picture));
    display();
}

void CallPictures::setMode(Mode mode) {
    m_mode = mode;
    display();
}

void CallPictures::display() {
    const auto inTurn = [this](const std::vector<Source>& sources) {
        return sources.empty() ? Source() : sources[m_turn % sources.size()];
    };
    const Source input = inTurn(m_sources[0]);
    const Source output = inTurn(m_sources[1]);
    const bool areAlike = !input.image.empty() && !output.image.empty() &&
                          input.image.width() == output.image.width() && input.image.height() == output.image.height();
    const Mode mode = output.image.empty()                                               ? Mode::Input
                      : input.image.empty() || (m_mode == Mode::SideBySide && !areAlike) ? Mode::Output
                                                                                         : m_mode;
    const std::array offered{!output.image.empty(), !input.image.empty(), areAlike,
                             std::max(m_sources[0].size(), m_sources[1].size()) > 1};
    for (std::size_t index = 0; index < offered.size(); ++index) {
        m_modes[static_cast<qsizetype>(index)]->setVisible(offered.at(index));
        m_modes[static_cast<qsizetype>(index)]->setChecked(index == static_cast<std::size_t>(mode));
    }
    m_shown = areAlike              ? std::array{input, output}
              : mode == Mode::Input ? std::array{input, input}
                                    : std::array{output, output};
    m_viewer.showPair(m_shown[0], m_shown[1]);
    m_viewer.setMode(mode == Mode::SideBySide ? ViewMode::SideBySide
                     : mode == Mode::Input    ? ViewMode::Original
                                              : ViewMode::Result);
}

void CallPictures::showCursor() {
    const auto& [input, output] = m_shown;
    const std::optional<QPoint> pixel = m_view->hoveredPixel();
    if (output.image.empty())
        return;
    const Image& shown = (m_viewer.mode() == ViewMode::Original ? input : output).image;
    m_cursor->setText(!pixel ? QString("%1 × %2 %3, %4")
                                   .arg(shown.width())
                                   .arg(shown.height())
                                   .arg(qs(name(shown.depth())), countText(shown.channels(), "channel"))
                             : QString("x %1, y %2: ").arg(pixel->x()).arg(pixel->y()) +
                                   (input.isSame(output) ? "" : samplesAt(input.image, *pixel) + " → ") +
                                   samplesAt(output.image, *pixel));
}

} // namespace umatscope
