#pragma once

#include "gui/image/strip/StepActions.h"
#include "gui/image/strip/StepCard.h"
#include "gui/image/strip/Thumbnails.h"

#include <QToolButton>

namespace umatscope {

/// The source and the steps as a row of cards, with a "+" wherever a step fits. It never scrolls: the cards that are
/// not selected give up their width.
class StepStrip : public QWidget {
    Q_OBJECT

public:
    StepStrip(Workbench& workbench, StepActions& actions);

    /// Opens the list of steps at the "+" behind a card.
    void offerAfter(std::optional<std::size_t> card);

protected:
    void resizeEvent(QResizeEvent* event) override;
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    struct Slot {
        StepCard* card;
        QToolButton* plus;
        /// Where the card lies while it is not dragged.
        QRect home;
    };

    void addSlot();
    void followChain();
    void refresh();
    void arrange();
    std::vector<int> cardWidths(int room) const;
    void showOffers(std::size_t slot, bool isResultAMask);
    void drop(std::size_t slot);

    Workbench& m_workbench;
    StepActions& m_actions;
    Thumbnails m_thumbnails;
    /// Those beyond the entries are hidden.
    std::vector<Slot> m_slots;
    std::vector<std::optional<std::size_t>> m_entries;
    /// It stands behind the last "+" while there is room.
    QToolButton* m_invitation;
};

} // namespace umatscope
