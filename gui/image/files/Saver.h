#pragma once

#include "engine/batch/ResultForm.h"
#include "gui/core/Workbench.h"

namespace umatscope {

/// Saves results in the background. A save fixes its image and settings when it is asked for, and each one is either
/// carried out or refused in a message.
class Saver : public QObject {
    Q_OBJECT

public:
    /// What is to be saved, whatever the window goes on to.
    struct Order {
        Request request;
        /// The files that the result came from.
        FilePlan plan;
        ResultForm form;
        Product product = Product::Result;
    };

    explicit Saver(Workbench& workbench) : m_workbench(workbench) {}

    /// Lets a file that is being written finish.
    ~Saver() override { m_thread.wait(); }

    /// Nothing if there is no result to save.
    std::optional<Order> order(Product product = Product::Result) const;

    void save(const Order& order, const Path& path);

    /// Whether a save still waits for its result or is being written.
    bool isSaving() const { return m_unfinished > 0; }

signals:
    /// A save has ended, in either way.
    void ended(const umatscope::Path& path, bool saved);

private:
    struct Ready {
        Image result;
        ResultForm form;
        FilePlan plan;
        Path path;
    };

    void writeNext();
    void finish(const Path& path, const std::optional<Failure>& failure);

    Workbench& m_workbench;
    int m_unfinished = 0;
    /// The first is being written.
    std::deque<Ready> m_ready;
    TaskThread m_thread;
};

} // namespace umatscope
