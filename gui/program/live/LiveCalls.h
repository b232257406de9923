#pragma once

#include "gui/program/Inspection.h"
#include "gui/program/live/NoteFeed.h"
#include "gui/program/live/PictureStore.h"

#include <set>

namespace umatscope {

/// What a running program has said of the calls from one line.
struct LiveLine {
    /// A call of cv2, or one of the launches of a compiled call.
    struct Part {
        /// A line has several if it is reached in several ways.
        std::set<std::uint64_t> places;
        std::vector<Control> controls;
        std::optional<std::uint32_t> inputBuffer;
        std::optional<std::uint32_t> outputBuffer;
    };

    /// By their order in the call, and their kernels.
    std::map<std::pair<std::uint32_t, std::string>, Part> parts;
    std::uint32_t process = 0;
    MoveEffect effect;
    /// Whether its latest call was one that may not come again, and when the window heard of that call.
    bool isRare = false;
    double heardMs = 0;
    bool takesImage = false;
    bool givesImage = false;
    /// What the first launch of its latest call took.
    std::vector<CallImage> firstInputs;

    bool isOfScript() const { return parts.begin()->first.second.empty(); }
    /// Of all its parts, with each kernel's only once.
    std::vector<Control> controls() const;
};

/// The pictures and controls of a running program's calls. It asks the program only for those that are shown.
class LiveCalls : public QObject {
    Q_OBJECT

public:
    explicit LiveCalls(Inspection& inspection);

    Inspection& inspection() const { return m_inspection; }
    const std::map<LineKey, LiveLine>& lines() const { return m_lines; }
    /// Null until the program has told of that line.
    const LiveLine* find(const LineKey& line) const;
    const PictureStore& pictures() const { return m_store; }

    CardKey cardOf(std::uint64_t call) const;
    /// That of the call which is looked at.
    const std::optional<CardKey>& selected() const { return m_selected; }
    /// The newest while the selection follows the program. Otherwise it is that of the selected call if there is one.
    const Moment* shown() const;
    /// The call of the record that it belongs to, once the record has that.
    std::optional<std::uint64_t> callOf(const Moment& moment) const;
    /// Null if there is none.
    std::shared_ptr<const CallView> thumbnailOf(std::uint64_t call) const;

    /// The strip and the view say what they show.
    void showCards(const std::vector<CallGroup>& calls);
    void showInput(bool shows);

signals:
    void pictureChanged();
    /// It comes a few times a second at most.
    void thumbnailsChanged();
    /// The selected line has other controls, or news of them.
    void controlsChanged();

private:
    void take(NotedCall& call);
    void takePictures(NotedCall& call, LiveLine& line);
    void followSelection();
    const Moment* momentOf(std::uint64_t call) const;
    /// The place among a frame's calls of the first whose line runs once, from which ordinals count.
    std::optional<std::size_t> frameStartIn(const std::vector<std::uint64_t>& calls) const;
    void addWishes(std::vector<PictureWish>& wishes, const CardKey& card, bool isSelected) const;
    void postWishes();

    Inspection& m_inspection;
    std::map<LineKey, LiveLine> m_lines;
    PictureStore m_store;
    std::optional<CardKey> m_selected;
    /// The selected call's own moment, while the user looks back at it. Its card takes no new pictures meanwhile.
    std::optional<Moment> m_lookedBackAt;
    std::vector<CardKey> m_cards;
    bool m_showsInput = false;
    std::uint64_t m_frameStart = 0;
    std::pair<std::uint64_t, std::vector<PictureWish>> m_posted;
    QTimer m_thumbnailNews;
    std::optional<NoteFeed> m_feed;
};

} // namespace umatscope
