#pragma once

#include "engine/userkernel/checking/CheckedKernel.h"
#include "engine/userkernel/probing/Probing.h"
#include "gui/kernel/document/KernelDocument.h"

namespace umatscope {

/// What is known of the inside of the edited kernel: its mistakes, one expression in all work-items, and all of one
/// work-item. The last two follow the sliders.
class Debugger : public QObject {
    Q_OBJECT

public:
    /// How far the text has been searched for mistakes.
    enum class Search : std::uint8_t {
        QuickCheck,
        Checking,
        Checked,
        /// The sliders or the image have changed since the check, whose problems are still listed.
        Outdated
    };

    Debugger(Workbench& workbench, KernelDocument& document);
    ~Debugger() override { m_stop.request_stop(); }

    void check();
    /// Nothing shows the result again.
    void probe(std::optional<ProbeOrder> order);
    void follow(std::optional<QPoint> pixel);
    /// Follows the next of the work-items that Check has found wrong, or the one before.
    void followWrong(bool goesBack);
    /// Shows the picture of an earlier pass in place of the result, unless a probe does.
    void showPass(std::optional<std::size_t> pass);
    /// Ends all three.
    void lookAway();
    std::optional<std::size_t> shownPass() const { return m_pass; }

    Search search() const { return m_search; }
    const CheckedKernel& checked() const { return m_checked; }
    /// Null until there is an answer.
    const FollowedItem* followed() const { return m_followed ? &*m_followed : nullptr; }
    /// What the picture shows in place of the result, with the value at a pixel, or why it cannot. Empty without a
    /// probe.
    QString probeText(std::optional<QPoint> pixel) const;
    /// Whether an answer is still to come.
    bool isBusy() const { return m_isLooking || m_isDue || m_search == Search::Checking; }

signals:
    void problemsChanged();
    void lookChanged();
    void wrongPixelReached(QPoint pixel);
    /// Check could not build or bind the text.
    void failed(const umatscope::Failure& failure);

private:
    /// What one look inside has found.
    struct Look {
        std::optional<std::vector<KernelProblem>> problems;
        Image picture;
        Range range;
        std::optional<FollowedItem> followed;
        QString probeFailure;
        QString followFailure;
    };

    void followOutcome();
    void forget();
    void abandonCheck();
    void noteIfOutdated();
    void lookSoon();
    void look();
    void show(const Look& found);
    Request stoppable() const;
    QString passText(std::optional<QPoint> pixel) const;

    Workbench& m_workbench;
    KernelDocument& m_document;
    std::stop_source m_stop;
    std::stop_source m_checkStop;
    Search m_search = Search::QuickCheck;
    CheckedKernel m_checked;
    /// The run whose text has had its quick check, or is about to get it.
    std::optional<StepReport> m_quickChecked;
    bool m_needsQuickCheck = false;
    QString m_checkedText;
    Request m_checkedRequest;
    std::optional<ProbeOrder> m_probe;
    std::optional<QPoint> m_pixel;
    /// The wrong work-item that stands for that pixel.
    std::optional<ItemOfPass> m_wrongItem;
    std::optional<std::size_t> m_pass;
    Look m_look;
    std::optional<FollowedItem> m_followed;
    bool m_isLooking = false;
    bool m_isDue = false;
};

} // namespace umatscope
