#include "gui/program/calls/CallPictures.h"

#include "engine/base/Text.h"
#include "engine/watch/snapshot/SnapshotFile.h"
#include "gui/core/Format.h"
#include "gui/image/view/ImageView.h"
#include "gui/look/Label.h"
#include "gui/look/Segments.h"
#include "gui/look/WidgetMakers.h"
#include "gui/program/calls/CallOutlines.h"
#include "gui/program/live/MeasureBar.h"

#include <QAction>
#include <QStackedLayout>
#include <QToolButton>

namespace umatscope {
namespace {

/// As the program sees them.
QString samplesAt(const CallImage& image, QPoint pixel) {
    QStringList texts;
    for (const double value : image.pixel(pixel.x(), pixel.y()))
        texts << sampleText(value, image.source().image.depth());
    return texts.size() == 1 ? texts.first() : (qs(image.colours()) + " (").trimmed() + texts.join("; ") + ')';
}

std::shared_ptr<const CallView> viewOf(const std::vector<const CallPicture*>& pictures) {
    auto view = std::make_shared<CallView>();
    for (const CallPicture* picture : pictures)
        (picture->isOutput != 0 ? view->outputs : view->inputs).push_back(imageOf(*picture));
    return view;
}

} // namespace

CallPictures::CallPictures(LiveValues& values)
    : m_values(values), m_calls(values.calls()), m_inspection(m_calls.inspection()), m_view(new ImageView(m_viewer)),
      m_measures(new MeasureBar(values)), m_pages(new QStackedLayout), m_why(Label::paragraph()),
      m_cursor(Label::figures()) {
    setAutoFillBackground(true);
    setBackgroundRole(QPalette::Dark);
    m_view->setAccessibleName("Picture of the call");
    m_cursor->setObjectName("call cursor");
    m_cursor->setQuiet(true);
    m_cursor->setFont(fontOf(TypeSize::Small));
    m_why->setObjectName("why no picture");
    m_why->setQuiet(true);
    m_why->setAlignment(Qt::AlignCenter);
    m_why->setMargin(40);
    for (const char* title : {"Output", "Input", "Side by side"}) {
        const auto mode = static_cast<Mode>(m_modes.size());
        m_modes.emplace_back(new QAction(title, this))->setCheckable(true);
        connect(m_modes.last(), &QAction::triggered, this, [this, mode] { setMode(mode); });
    }
    connect(m_modes.emplace_back(new QAction("Next image", this)), &QAction::triggered, this, [this] {
        ++m_turn;
        display();
    });
    QToolButton* save = makeLink("Save…", "Save this picture as a file.", TypeSize::Small);
    QToolButton* open = makeLink("Open as image", "Open this picture in the Image workspace.", TypeSize::Small);
    connect(save, &QToolButton::clicked, this, &CallPictures::saveWanted);
    connect(open, &QToolButton::clicked, this, &CallPictures::openWanted);

    auto* bar = new QWidget;
    QHBoxLayout* row = makeRow({m_cursor, save, open, new Segments(m_modes, "Show the call's")});
    row->setStretch(0, 1);
    row->setContentsMargins(spacing::margin, spacing::gap, spacing::margin, spacing::gap);
    bar->setLayout(row);
    QVBoxLayout* column = makeColumn(this, 0);
    column->addLayout(m_pages, 1);
    column->addWidget(m_measures);
    m_pages->addWidget(m_why);
    m_pages->addWidget(stacked({m_view, bar}, m_view));

    connect(&m_calls, &LiveCalls::pictureChanged, this, &CallPictures::refresh);
    connect(&values, &LiveValues::changed, this, &CallPictures::refresh);
    connect(m_view, &ImageView::hoverChanged, this, &CallPictures::showCursor);
    refresh();
}

CallPictures::~CallPictures() {
    // It refers to the viewer.
    delete m_view;
}

QString CallPictures::whyNoPicture() const {
    const Watch& watch = m_inspection.watch();
    const bool isPictured = std::ranges::any_of(m_inspection.neighbours(), [this](const CallGroup& each) {
        return !m_inspection.picturesOf(each.first).empty();
    });
    if (!watch.isLive() && !isPictured)
        return watch.snapshot().frame > 0 ? QString("The pictures are those of frame %1.").arg(watch.snapshot().frame)
                                          : "A record has no pictures. A snapshot, which is saved while the program "
                                            "runs, has those of one frame.";
    return m_calls.shown() != nullptr ? qs("This picture is no longer kept. The latest ones have " +
                                           byteText(PictureStore::budget) + " together.")
           : m_inspection.call()      ? "This call has given no image whose layout is known."
           : watch.isComplete()       ? "The program made no call of OpenCV or OpenCL."
                                      : "No call has come yet.";
}

QString CallPictures::caption() const {
    const Moment* moment = m_stored.empty() ? m_calls.shown() : nullptr;
    if (moment == nullptr)
        return {};
    if (!m_values.whyStale(m_card->line).isEmpty())
        return "Stale until Run again";
    const Frames& frames = m_inspection.frames();
    const bool isLive = frames.hasLoop && !m_inspection.isLookingBack() && !m_inspection.watch().hasProgramEnded();
    const std::optional<std::uint64_t> call = isLive && !moment->isRepeat ? std::nullopt : m_calls.callOf(*moment);
    const std::optional<std::size_t> frame =
        call && frames.hasLoop ? frames.frameOf(*call, m_inspection.profile()) : std::nullopt;
    if (frame)
        return QString(moment->isRepeat ? "Frame %1, repeated with your values" : "Frame %1").arg(*frame + 1);
    return call && call != m_inspection.call() ? "Another call from this line"
           : moment->isRepeat                  ? "Repeated with your values"
                                               : "";
}

void CallPictures::refresh() {
    const std::optional<std::uint64_t> call = m_inspection.call();
    const std::vector<const CallPicture*> stored =
        call ? m_inspection.picturesOf(*call) : std::vector<const CallPicture*>();
    const Moment* moment = m_calls.shown();
    const bool isNew = std::exchange(m_stored, stored) != stored;
    const auto view = !stored.empty()     ? (isNew ? viewOf(stored) : m_call)
                      : moment != nullptr ? moment->view.lock()
                                          : nullptr;
    if (std::exchange(m_card, m_calls.selected()) != m_calls.selected())
        m_turn = 0;
    m_pages->setCurrentIndex(view ? 1 : 0);
    m_why->setText(view ? "" : whyNoPicture());
    m_view->setCaption(caption());
    if (std::exchange(m_call, view) != view)
        display();
}

void CallPictures::setMode(Mode mode) {
    m_mode = mode;
    m_calls.showInput(mode != Mode::Output);
    display();
}

/// A running program sends its input only once that is asked for.
bool CallPictures::canAskForInput() const {
    const LiveLine* live = m_card && m_stored.empty() ? m_calls.find(m_card->line) : nullptr;
    return live != nullptr && live->takesImage && !m_inspection.isLookingBack() &&
           !m_inspection.watch().hasProgramEnded();
}

void CallPictures::display() {
    if (!m_call) {
        m_shown = {};
        return;
    }
    const auto inTurn = [this](const std::vector<CallImage>& images) {
        return images.empty() ? CallImage() : images[m_turn % images.size()];
    };
    const CallImage input = inTurn(m_call->inputs);
    const CallImage output = m_call->outlines ? input : inTurn(m_call->outputs);
    const auto sizeOf = [](const CallImage& image) {
        return QSize(image.source().image.width(), image.source().image.height());
    };
    const bool areAlike = !input.empty() && sizeOf(input) == sizeOf(output);

    const bool mayCome = input.empty() && canAskForInput();
    const bool showsBoth = areAlike && !m_call->outlines;
    const Mode mode = output.empty()                                                ? Mode::Input
                      : input.empty() || (m_mode == Mode::SideBySide && !showsBoth) ? Mode::Output
                                                                                    : m_mode;
    const std::array offered{!output.empty(), !input.empty() || mayCome, showsBoth || mayCome,
                             std::max(m_call->inputs.size(), m_call->outputs.size()) > 1};
    for (std::size_t index = 0; index < offered.size(); ++index) {
        m_modes[static_cast<qsizetype>(index)]->setVisible(offered.at(index));
        m_modes[static_cast<qsizetype>(index)]->setChecked(index == static_cast<std::size_t>(mode));
    }
    m_shown = areAlike              ? std::array{input, output}
              : mode == Mode::Input ? std::array{input, input}
                                    : std::array{output, output};
    m_view->setOutlines(mode == Mode::Output ? polygonsOf(*m_call) : QList<QPolygonF>());
    m_view->setShowsValues(!m_shown[mode == Mode::Input ? 0 : 1].isConverted() &&
                           !m_shown[mode == Mode::Output ? 1 : 0].isConverted());
    m_viewer.showPair(m_shown[0].source(), m_shown[1].source());
    m_viewer.setMode(mode == Mode::SideBySide ? ViewMode::SideBySide
                     : mode == Mode::Input    ? ViewMode::Original
                                              : ViewMode::Result);
    showCursor();
}

Image CallPictures::image() const {
    return m_shown.at(m_viewer.mode() == ViewMode::Original ? 0 : 1).source().image;
}

void CallPictures::showCursor() {
    const auto& [input, output] = m_shown;
    const std::optional<QPoint> pixel = m_view->hoveredPixel();
    if (output.empty())
        return;
    const CallImage& shown = m_viewer.mode() == ViewMode::Original ? input : output;
    const Shape& shape = shown.source().image.shape();
    m_cursor->setText(!pixel || !shape.contains({pixel->x(), pixel->y(), 1, 1})
                          ? QString("%1 × %2 %3, %4")
                                .arg(shape.width)
                                .arg(shape.height)
                                .arg(qs(name(shape.depth)),
                                     shape.channels == 3 ? qs(shown.colours()) : countText(shape.channels, "channel"))
                          : QString("x %1, y %2: ").arg(pixel->x()).arg(pixel->y()) +
                                (input.source().isSame(output.source()) ? "" : samplesAt(input, *pixel) + " → ") +
                                samplesAt(output, *pixel));
}

} // namespace umatscope
