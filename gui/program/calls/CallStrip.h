#pragma once

#include "gui/image/strip/StepCard.h"
#include "gui/program/live/LiveValues.h"

class QToolButton;

namespace umatscope {

/// The calls of one frame as cards. Where not all fit, those around the selected one show, between two arrows.
class CallStrip : public QWidget {
public:
    explicit CallStrip(LiveValues& values);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void refresh();
    QImage thumbnailOf(std::uint64_t call);

    LiveValues& m_values;
    Inspection& m_inspection;
    QToolButton* m_earlier;
    QToolButton* m_later;
    std::vector<StepCard*> m_cards;
    /// Those of the cards that show, and how many of the frame's come before them.
    std::vector<CallGroup> m_calls;
    std::ptrdiff_t m_skipped = 0;
    std::map<const CallPicture*, QImage> m_storedThumbnails;
    /// Those that show, by what they were drawn from.
    std::map<std::shared_ptr<const CallView>, QImage> m_liveThumbnails;
};

} // namespace umatscope
