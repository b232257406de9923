#pragma once

#include "gui/image/strip/StepCard.h"
#include "gui/program/Inspection.h"

class QToolButton;

namespace umatscope {

/// The calls of one frame as cards. Where not all fit, those around the selected one show, between two arrows.
class CallStrip : public QWidget {
public:
    explicit CallStrip(Inspection& inspection);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void refresh();
    QImage thumbnailOf(std::uint64_t call);

    Inspection& m_inspection;
    QToolButton* m_earlier;
    QToolButton* m_later;
    std::vector<StepCard*> m_cards;
    /// Those of the cards that show, and how many of the frame's come before them.
    std::vector<CallGroup> m_calls;
    std::ptrdiff_t m_skipped = 0;
    std::map<const CallPicture*, QImage> m_thumbnails;
};

} // namespace umatscope
