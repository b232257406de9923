#pragma once

#include "engine/trace/Launch.h"
#include "gui/look/FactList.h"

namespace umatscope {

// The lists of a call's panel that have a form of their own. Each has a fixed height, so that nothing below it jumps.

/// Build options as chips on three rows. Those that have changed stay in sight where not all fit.
class OptionChips : public FactList {
public:
    OptionChips();

    QSize sizeHint() const override;

protected:
    void paintEvent(QPaintEvent* event) override;
};

/// The arguments that matter, and a list of all behind a click.
class ArgumentList : public FactButton {
public:
    ArgumentList();

    void display(const std::vector<Argument>& arguments);

    QSize sizeHint() const override { return {100, 2 * rowHeight()}; }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    Fact m_main;
};

/// The three counts of the cache, side by side.
class CountRow : public FactButton {
public:
    explicit CountRow(const QString& name = "Cache counts") : FactButton(name) {}

    QSize sizeHint() const override { return {100, rowHeight() + 2}; }

protected:
    void paintEvent(QPaintEvent* event) override;
};

} // namespace umatscope
