#pragma once

#include "gui/core/Messages.h"
#include "gui/core/view/Viewport.h"
#include "gui/core/worker/Runs.h"

namespace umatscope {

/// Keeps a frame of what the user looks at. A device that holds the result draws every frame averaged. Where the
/// pictures are in host memory, a frame of single samples is drawn at once, and an averaged one when things are still.
class Viewer : public QObject {
    Q_OBJECT

public:
    Viewer(Runs& runs, Messages& messages);
    /// One that shows only what `showPair` gives it.
    Viewer();

    /// Pictures that come from no run. They need one size, and either may be the other.
    void showPair(const Source& original, const Source& result);

    /// It shows until there is an outcome.
    /// With `turnsPage`, the picture of the page before it stays meanwhile, so that a stack plays without flicker.
    void setSource(const Source& source, bool turnsPage = false);
    bool isEmpty() const { return m_source.image.empty(); }

    const Viewport& viewport() const { return m_viewport; }
    void move(const std::function<void(Viewport&)>& change);
    ViewMode mode() const { return m_mode; }
    void setMode(ViewMode mode);
    /// While set, the original is shown whatever the mode.
    void setPeeking(bool peeking);
    void setDivider(double share);
    /// Shows floats of the result's size in its place, from black to white over `range`. An empty image ends that.
    void setProbedValues(const Image& values, const Range& range);

    /// What runs from black to white on data deeper than u8. Nothing goes back to the source's robust range.
    void setContrast(std::optional<Range> contrast);
    /// The same without drawing, for a source that is about to be replaced.
    void forgetContrast() { m_contrast.reset(); }
    Range contrast() const { return m_contrast.value_or(m_source.robustRange); }

    /// What the next run should draw.
    View wanted() const {
        return {m_peeking ? ViewMode::Original : m_mode, m_viewport.geometry(), m_divider, contrast()};
    }
    /// The same, but of the original while there is no outcome.
    View view() const;

    /// The newest frame, which is of an earlier view while the device has not answered. Its pixels can be empty.
    const Frame& frame();
    /// Counts the frames that were drawn for a change, which an averaged one that follows is not.
    int frameNumber() const { return m_frameNumber; }
    /// Whether the frame is of the view, with no averaged one still to come.
    bool isFinal() const { return m_state == State::Final; }

    /// Whether the engine has been too busy to draw the view, so that the frame is an earlier one's.
    bool isBehind() const { return m_isBehind; }

signals:
    /// There is something new to paint.
    void changed();
    /// The frame is to be painted at once, ahead of the panels that describe it. `changed` follows for the same frame.
    void frameArrived();
    void moved();

private:
    enum class State : std::uint8_t { Outdated, Asked, Sampled, Final };

    const Appearance& appearance() const {
        return m_runs != nullptr ? m_runs->outcome().appearance : m_givenAppearance;
    }
    void takeOutcome();
    void showEarly(const Frame& frame);
    void take(const Drawing& drawing);
    void refresh();
    Frame blankFrame() const;
    bool hasProbedValues() const { return !m_probed[Picture::Step].empty(); }
    const PerPicture<Image>& pictures() const { return hasProbedValues() ? m_probed : m_pictures; }
    PerPicture<Image> sourcePictures() const;
    void drawSampled(const PerPicture<Image>& pictures);
    void doWithoutDevice();
    void refine();

    /// Both are null for a viewer of given pictures.
    Runs* m_runs = nullptr;
    Messages* m_messages = nullptr;
    Appearance m_givenAppearance;
    Source m_source;
    Viewport m_viewport;
    ViewMode m_mode = ViewMode::Result;
    bool m_peeking = false;
    double m_divider = 0.5;
    std::optional<Range> m_contrast;

    /// Empty while the device draws.
    PerPicture<Image> m_pictures;
    Frame m_frame;
    int m_frameNumber = 0;
    /// Empty unless a probe shows its values.
    PerPicture<Image> m_probed;
    Range m_probedRange;
    State m_state = State::Outdated;
    /// The memory that sampled frames are drawn into.
    Image m_canvas;
    QTimer m_patience;
    bool m_isBehind = false;
    QTimer m_stillTimer;
    TaskThread m_refiner;
};

} // namespace umatscope
