#include "gui/program/live/LiveCalls.h"

#include "engine/base/Stopwatch.h"

namespace umatscope {
namespace {

using Part = LiveLine::Part;

/// A compiled call takes what its first launch takes, and gives what its last one gives.
std::pair<const Part*, const Part*> endsOf(const LiveLine& line) {
    const Part* first = nullptr;
    const Part* last = nullptr;
    for (const auto& [key, part] : line.parts) {
        first = first == nullptr && (part.inputBuffer || line.isOfScript()) ? &part : first;
        last = part.outputBuffer || line.isOfScript() ? &part : last;
    }
    return {first, last != nullptr ? last : first};
}

} // namespace

std::vector<Control> LiveLine::controls() const {
    std::vector<Control> all;
    std::set<std::string> kernels;
    for (const auto& [key, part] : parts) {
        if (kernels.insert(key.second).second)
            all.insert(all.end(), part.controls.begin(), part.controls.end());
    }
    return all;
}

LiveCalls::LiveCalls(Inspection& inspection) : m_inspection(inspection) {
    m_thumbnailNews.setSingleShot(true);
    m_thumbnailNews.setInterval(150);
    connect(&m_thumbnailNews, &QTimer::timeout, this, &LiveCalls::thumbnailsChanged);
    connect(&inspection, &Inspection::selectionChanged, this, &LiveCalls::followSelection);
    connect(&inspection, &Inspection::changed, this, [this] {
        const Watch& watch = m_inspection.watch();
        // With its indices and the gaps in the heap, a record takes up to twice the size of its entries.
        m_store.setRecordBytes(
            2 * (watch.events().size() * sizeof(Event) + m_inspection.profile().calls().size() * sizeof(Call)));
        // The program has started only if the folder had room for its orders.
        if (watch.isLive() && watch.state().hasStarted && !m_feed)
            m_feed.emplace(watch.folder(), [this](NotedCall& call) { take(call); });
    });
}

const LiveLine* LiveCalls::find(const LineKey& line) const {
    const auto known = m_lines.find(line);
    return known != m_lines.end() ? &known->second : nullptr;
}

void LiveCalls::take(NotedCall& call) {
    const CallNote& note = call.note;
    const bool isRepeat = note.isRepeat != 0;
    const bool isWhole = note.extent == CallNote::Extent::Whole;
    // The program itself has newer pictures of a line that it keeps calling.
    if (const LiveLine* known = find(call.line);
        isRepeat && (known == nullptr || !(known->isRare || m_inspection.watch().hasProgramEnded())))
        return;
    LiveLine& line = m_lines[call.line];
    Part& part = line.parts[{note.part, note.launch.kernel}];
    part.places.insert(note.place);
    if (!isRepeat)
        std::tie(line.process, line.isRare, line.heardMs) = std::tuple(note.process, isWhole, nowMs());
    if (isWhole) {
        std::tie(part.inputBuffer, part.outputBuffer) = std::tie(call.inputBuffer, call.outputBuffer);
        line.takesImage = line.takesImage || !call.view.inputs.empty();
        line.givesImage = line.givesImage || !call.view.outputs.empty();
    }
    bool hasNews = isWhole;
    if (note.extent != CallNote::Extent::Thumbnail) {
        hasNews = std::exchange(part.controls, call.controls) != call.controls || hasNews;
        hasNews = std::exchange(line.effect, note.effect).move != note.effect.move || hasNews;
    }
    takePictures(call, line);
    if (isWhole)
        followSelection();
    else if (hasNews && m_selected && m_selected->line == call.line)
        emit controlsChanged();
}

void LiveCalls::takePictures(NotedCall& call, LiveLine& line) {
    const CardKey card{call.line, call.note.ordinal};
    const auto [first, last] = endsOf(line);
    const Part* part = &line.parts[{call.note.part, call.note.launch.kernel}];
    // Which launch is the last shows only once that has come, so the input has to wait in any case.
    if (part == first && !line.isOfScript() && (first != last || call.note.extent == CallNote::Extent::Whole))
        line.firstInputs = call.view.inputs;
    if (part != last || (m_lookedBackAt && card == m_selected))
        return;
    if (part != first)
        call.view.inputs = line.firstInputs;
    if (call.thumbnail.main() != nullptr) {
        m_store.setThumbnail(card, std::move(call.thumbnail));
        if (!m_thumbnailNews.isActive())
            m_thumbnailNews.start();
    }
    if (call.view.main() == nullptr)
        return;
    m_store.add(card, call);
    if (card == m_selected)
        emit pictureChanged();
}

std::optional<std::size_t> LiveCalls::frameStartIn(const std::vector<std::uint64_t>& calls) const {
    const Profile& profile = m_inspection.profile();
    std::map<std::uint32_t, int> counts;
    for (const std::uint64_t call : calls)
        ++counts[profile.calls()[call].line];
    for (std::size_t place = 0; place < calls.size() && m_inspection.frames().hasLoop; ++place) {
        const std::uint32_t index = profile.calls()[calls[place]].line;
        const LiveLine* line = counts[index] == 1 ? find(LineKey::of(profile.lines()[index])) : nullptr;
        if (line != nullptr && line->parts.begin()->second.places.size() == 1)
            return place;
    }
    return std::nullopt;
}

CardKey LiveCalls::cardOf(std::uint64_t call) const {
    const Profile& profile = m_inspection.profile();
    const std::uint32_t line = profile.calls()[call].line;
    CardKey card{LineKey::of(profile.lines()[line])};
    if (const LiveLine* live = find(card.line);
        live != nullptr && live->isOfScript() && !m_inspection.frames().hasLoop) {
        for (std::uint64_t each = profile.lines()[line].firstCall; each < call && card.ordinal < CallNote::firstCalls;
             ++each)
            card.ordinal += profile.calls()[each].line == line ? 1 : 0;
        return {card.line, card.ordinal % CallNote::firstCalls};
    }
    const std::optional<std::size_t> frame =
        m_feed && m_inspection.frames().hasLoop ? m_inspection.frames().frameOf(call, profile) : std::nullopt;
    std::vector<std::uint64_t> calls =
        frame ? m_inspection.frames().callsOf(*frame, profile) : std::vector<std::uint64_t>();
    if (const std::optional<std::size_t> start = frameStartIn(calls)) {
        std::ranges::rotate(calls, calls.begin() + static_cast<std::ptrdiff_t>(*start));
        card.ordinal = std::count_if(calls.begin(), std::ranges::find(calls, call),
                                     [&](std::uint64_t each) { return profile.calls()[each].line == line; });
    }
    return card;
}

std::optional<std::uint64_t> LiveCalls::callOf(const Moment& moment) const {
    // The next call may follow within a microsecond.
    return m_inspection.profile().callAt(moment.process, moment.thread,
                                         moment.atMs - m_inspection.watch().state().originMs - 0.002);
}

const Moment* LiveCalls::momentOf(std::uint64_t call) const {
    const PictureStore::Track* track = m_store.find(cardOf(call));
    if (track == nullptr)
        return nullptr;
    const double startMs = m_inspection.profile().calls()[call].startMs + m_inspection.watch().state().originMs;
    // A compiled call can have given a picture for each of its launches.
    const Moment* found = nullptr;
    for (const Moment& moment : track->history) {
        if (moment.atMs >= startMs && callOf(moment) != call)
            break;
        found = moment.atMs >= startMs ? &moment : nullptr;
    }
    return found;
}

const Moment* LiveCalls::shown() const {
    const PictureStore::Track* track = m_selected ? m_store.find(*m_selected) : nullptr;
    return m_lookedBackAt                                   ? &*m_lookedBackAt
           : track != nullptr && track->latest.process != 0 ? &track->latest
                                                            : nullptr;
}

std::shared_ptr<const CallView> LiveCalls::thumbnailOf(std::uint64_t call) const {
    const PictureStore::Track* track = m_store.find(cardOf(call));
    // Outside a loop each call has a card of its own, and a line keeps the pictures of only some.
    const bool isOfIt =
        track != nullptr &&
        ((m_inspection.frames().hasLoop && m_inspection.frames().frameOf(call, m_inspection.profile())) ||
         callOf(track->latest) == call);
    return isOfIt ? track->thumbnail : nullptr;
}

void LiveCalls::followSelection() {
    const std::optional<std::uint64_t> call = m_inspection.call();
    m_selected = call ? std::optional(cardOf(*call)) : std::nullopt;
    const Moment* own = call && m_inspection.isLookingBack() ? momentOf(*call) : nullptr;
    m_lookedBackAt = own != nullptr ? std::optional(*own) : std::nullopt;
    if (const Frames& frames = m_inspection.frames(); m_feed && frames.hasLoop && !frames.all.empty()) {
        const Profile& profile = m_inspection.profile();
        const std::vector<std::uint64_t> calls =
            frames.callsOf(m_inspection.frame().value_or(frames.all.size() - 1), profile);
        const std::optional<std::size_t> start = frameStartIn(calls);
        m_frameStart = start ? *find(cardOf(calls[*start]).line)->parts.begin()->second.places.begin() : 0;
    }
    postWishes();
    emit controlsChanged();
    emit pictureChanged();
}

void LiveCalls::showCards(const std::vector<CallGroup>& calls) {
    m_cards.clear();
    std::ranges::transform(calls, std::back_inserter(m_cards),
                           [this](const CallGroup& group) { return cardOf(group.first); });
    postWishes();
}

void LiveCalls::showInput(bool shows) {
    m_showsInput = shows;
    postWishes();
}

void LiveCalls::addWishes(std::vector<PictureWish>& wishes, const CardKey& card, bool isSelected) const {
    const LiveLine* line = find(card.line);
    if (line == nullptr)
        return;
    const auto [first, last] = endsOf(*line);
    for (const auto& [key, part] : line->parts) {
        PictureWish wish{.ordinal = card.ordinal,
                         .isSelected = isSelected,
                         .wantsInput = &part == first && (!line->givesImage || (isSelected && m_showsInput)),
                         .wantsOutput = &part == last && (line->isOfScript() || part.outputBuffer),
                         .inputBuffer = part.inputBuffer.value_or(0),
                         .outputBuffer = part.outputBuffer.value_or(0)};
        for (const std::uint64_t place : part.places) {
            wish.place = place;
            if (isSelected || wish.wantsInput || wish.wantsOutput)
                wishes.push_back(wish);
        }
    }
}

void LiveCalls::postWishes() {
    std::vector<PictureWish> wishes;
    if (m_selected && !m_lookedBackAt)
        addWishes(wishes, *m_selected, true);
    for (const CardKey& card : m_cards) {
        if (card != m_selected)
            addWishes(wishes, card, false);
    }
    if (m_feed && std::exchange(m_posted, {m_frameStart, wishes}) != std::pair(m_frameStart, wishes))
        m_inspection.watch().changeOrders(
            [this](Orders& orders) { std::tie(orders.frameStart, orders.wishes) = m_posted; });
}

} // namespace umatscope
