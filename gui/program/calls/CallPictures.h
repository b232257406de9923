#pragma once

#include "gui/core/view/Viewer.h"
#include "gui/program/Inspection.h"

#include <QWidget>

class QPushButton;
class QStackedLayout;

namespace umatscope {

class ImageView;
class Label;

/// What the selected call took and gave, or the offer to take the pictures of its frame.
class CallPictures : public QWidget {
    Q_OBJECT

public:
    enum class Mode : std::uint8_t { Output, Input, SideBySide };

    explicit CallPictures(Inspection& inspection);
    ~CallPictures() override;

    void setMode(Mode mode);
    ImageView& view() const { return *m_view; }

signals:
    /// With the frame's number, from 1.
    void picturesWanted(std::uint64_t frame);

private:
    QWidget* makeOffer();
    void followSelection();
    void display();
    void showCursor();

    Inspection& m_inspection;
    Viewer m_viewer;
    ImageView* m_view;
    QStackedLayout* m_pages;
    Label* m_why;
    Label* m_cursor;
    QPushButton* m_take = nullptr;
    /// One for each mode, and then one that steps through a call's further images.
    QList<QAction*> m_modes;
    Mode m_mode = Mode::Output;
    std::vector<const CallPicture*> m_pictures;
    /// The inputs and the outputs, and which of them show.
    std::array<std::vector<Source>, 2> m_sources;
    std::size_t m_turn = 0;
    std::array<Source, 2> m_shown;
};

} // namespace umatscope
