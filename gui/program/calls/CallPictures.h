#pragma once

#include "gui/core/view/Viewer.h"
#include "gui/program/live/LiveValues.h"

#include <QWidget>

class QStackedLayout;

namespace umatscope {

class ImageView;
class Label;
class MeasureBar;

/// What the selected call took and gave, live or from a snapshot.
class CallPictures : public QWidget {
    Q_OBJECT

public:
    enum class Mode : std::uint8_t { Output, Input, SideBySide };

    explicit CallPictures(LiveValues& values);
    ~CallPictures() override;

    void setMode(Mode mode);
    ImageView& view() const { return *m_view; }
    MeasureBar& measureBar() const { return *m_measures; }
    /// The picture that shows, in its true colours. It is empty if there is none.
    Image image() const;

signals:
    void saveWanted();
    void openWanted();

private:
    void refresh();
    QString whyNoPicture() const;
    QString caption() const;
    bool canAskForInput() const;
    void display();
    void showCursor();

    LiveValues& m_values;
    LiveCalls& m_calls;
    Inspection& m_inspection;
    Viewer m_viewer;
    ImageView* m_view;
    MeasureBar* m_measures;
    QStackedLayout* m_pages;
    Label* m_why;
    Label* m_cursor;
    /// One for each mode, and then one that steps through a call's further images.
    QList<QAction*> m_modes;
    Mode m_mode = Mode::Output;

    std::shared_ptr<const CallView> m_call;
    /// Those of the snapshot, if the call has any there.
    std::vector<const CallPicture*> m_stored;
    std::optional<CardKey> m_card;
    /// Which of the call's inputs and outputs show, and those two.
    std::size_t m_turn = 0;
    std::array<CallImage, 2> m_shown;
};

} // namespace umatscope
