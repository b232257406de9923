#include "gui/program/calls/CallStrip.h"

#include "engine/watch/live/Thumbnail.h"
#include "engine/watch/snapshot/SnapshotFile.h"
#include "gui/core/Format.h"
#include "gui/image/view/Overlays.h"
#include "gui/look/FrameImage.h"
#include "gui/look/WidgetMakers.h"
#include "gui/program/calls/CallOutlines.h"
#include <QPainter>

namespace umatscope {
namespace {

QImage drawnThumbnail(const CallView& view, int side) {
    const Source& source = view.main()->source();
    QImage thumbnail = asQImage({.pixels = thumbnailFrame(source, side)}).copy();
    const double scale = static_cast<double>(thumbnail.width()) / source.image.width();
    QPainter painter(&thumbnail);
    drawOutlines(painter, polygonsOf(view), QTransform::fromScale(scale, scale), 0.5);
    return thumbnail;
}

CardText callText(const CallGroup& group, const Call& call, const Line& line) {
    const std::string_view title =
        line.shortName() == "UMat" || line.shortName().empty() ? line.function : line.shortName();
    CardText text{qs(title), line.number > 0 ? QString("line %1").arg(line.number) : placeText(line), "host",
                  durationText(group.ms)};
    if (group.count > 1)
        text.value += QString(", %1 ×").arg(group.count);
    if (call.hasFailed || call.fallsBack)
        std::tie(text.state, text.tone) = std::pair(call.hasFailed ? "failed" : "CPU", Tone::Failed);
    else if (call.launches > 0 || call.origin != Origin::Memory)
        std::tie(text.state, text.tone) =
            std::pair(call.origin == Origin::Memory ? "hit" : qs(name(call.origin)), toneOf(call.origin));
    else if (call.downloadedBytes + call.uploadedBytes > 0)
        std::tie(text.state, text.tone) = std::pair(call.downloadedBytes > 0 ? "down" : "up",
                                                    line.roundTrips ? std::optional(Tone::Failed) : std::nullopt);
    return text;
}

} // namespace

CallStrip::CallStrip(LiveValues& values)
    : m_values(values), m_inspection(values.calls().inspection()),
      m_earlier(makeLink("‹", "Earlier calls (Ctrl+Left).", TypeSize::Verdict)),
      m_later(makeLink("›", "Later calls (Ctrl+Right).", TypeSize::Verdict)) {
    setAccessibleName("Calls of the frame");
    setFixedHeight(100);
    for (const auto& [arrow, direction] : {std::pair{m_earlier, -1}, {m_later, 1}}) {
        arrow->setParent(this);
        arrow->setAccessibleName(direction < 0 ? "Earlier calls" : "Later calls");
        connect(arrow, &QToolButton::clicked, this,
                [this, step = direction] { m_inspection.selectNeighbour(step * static_cast<int>(m_calls.size())); });
    }
    connect(&m_inspection, &Inspection::selectionChanged, this, &CallStrip::refresh);
    connect(&values.calls(), &LiveCalls::thumbnailsChanged, this, &CallStrip::refresh);
    connect(&values, &LiveValues::changed, this, &CallStrip::refresh);
}

QImage CallStrip::thumbnailOf(std::uint64_t call) {
    const std::vector<const CallPicture*> pictures = m_inspection.picturesOf(call);
    const int side = qRound(StepCard::thumbnailSide * devicePixelRatioF());
    if (!pictures.empty()) {
        const CallPicture* picture = std::ranges::max(pictures, {}, &CallPicture::isOutput);
        QImage& thumbnail = m_storedThumbnails[picture];
        return thumbnail.isNull() ? thumbnail = drawnThumbnail({{imageOf(*picture)}}, side) : thumbnail;
    }
    const std::shared_ptr<const CallView> view = m_values.calls().thumbnailOf(call);
    if (!view)
        return {};
    QImage& thumbnail = m_liveThumbnails[view];
    return thumbnail.isNull() ? thumbnail = drawnThumbnail(*view, side) : thumbnail;
}

void CallStrip::refresh() {
    constexpr int arrowWidth = 20;
    const std::vector<CallGroup> calls = m_inspection.neighbours();
    std::erase_if(m_liveThumbnails, [](const auto& each) { return each.first.use_count() == 1; });
    const bool hasPictures =
        !m_values.calls().lines().empty() || std::ranges::any_of(calls, [this](const CallGroup& group) {
            return !m_inspection.picturesOf(group.first).empty();
        });
    const int room = width() - 2 * arrowWidth + spacing::gap;
    const std::ptrdiff_t fitting = std::max(1, room / ((hasPictures ? StepCard::fullWidth : 124) + spacing::gap));
    const std::ptrdiff_t count = std::min(fitting, std::ssize(calls));
    const std::ptrdiff_t place = m_inspection.placeAmong(calls);
    if (place < m_skipped || place >= m_skipped + count)
        m_skipped = place - count / 2;
    m_skipped = std::clamp<std::ptrdiff_t>(m_skipped, 0, std::ssize(calls) - count);
    m_calls.assign(calls.begin() + m_skipped, calls.begin() + m_skipped + count);

    m_values.calls().showCards(m_calls);
    while (m_cards.size() < m_calls.size()) {
        const std::size_t slot = m_cards.size();
        connect(m_cards.emplace_back(new StepCard(this)), &StepCard::clicked, this, [this, slot] {
            m_inspection.selectCall(m_calls.at(slot).first);
            refresh();
        });
    }
    const Profile& profile = m_inspection.profile();
    const int pitch = room / static_cast<int>(fitting);
    for (std::size_t slot = 0; slot < m_cards.size(); ++slot) {
        StepCard* card = m_cards[slot];
        card->setVisible(slot < m_calls.size());
        if (slot >= m_calls.size())
            continue;
        const CallGroup& group = m_calls[slot];
        const Call& call = profile.calls()[group.first];
        CardText text = callText(group, call, profile.lines()[call.line]);
        const LineKey line = LineKey::of(profile.lines()[call.line]);
        text.value += m_values.isChanged(line) ? ", set" : "";
        if (!m_values.whyStale(line).isEmpty())
            std::tie(text.state, text.time, text.tone) = std::tuple("stale", "", Tone::Compiled);
        const QImage thumbnail = thumbnailOf(group.first);
        text.hasThumbnail = !thumbnail.isNull();
        card->display(text, thumbnail);
        card->setChecked(m_skipped + static_cast<std::ptrdiff_t>(slot) == place);
        card->setGeometry(arrowWidth + static_cast<int>(slot) * pitch, 9, pitch - spacing::gap, height() - 18);
    }
    m_earlier->setGeometry(0, 9, arrowWidth, height() - 18);
    m_later->setGeometry(width() - arrowWidth, 9, arrowWidth, height() - 18);
    m_earlier->setVisible(m_skipped > 0);
    m_later->setVisible(m_skipped + count < std::ssize(calls));
}

void CallStrip::resizeEvent(QResizeEvent* /*event*/) {
    refresh();
}

} // namespace umatscope
