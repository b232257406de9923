#include "gui/kernel/CapturePanel.h"

#include "engine/userkernel/UserKernelRun.h"
#include "gui/core/Format.h"
#include "gui/look/WidgetMakers.h"

#include <QComboBox>
#include <QVBoxLayout>

namespace umatscope {

CapturePanel::CapturePanel(Workbench& workbench)
    : m_workbench(workbench), m_buffer(new QComboBox), m_depth(new QComboBox), m_channels(new QComboBox) {
    m_buffer->setAccessibleName("Buffer");
    m_buffer->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    m_depth->setAccessibleName("Buffer depth");
    m_channels->setAccessibleName("Buffer channels");
    for (const Depth depth : allDepths)
        m_depth->addItem(qs(name(depth)));
    for (std::size_t channels = 1; channels <= 4; ++channels)
        m_channels->addItem(countText(channels, "channel"));
    m_origin->setQuiet(true);
    m_hint->setQuiet(true);
    QVBoxLayout* layout = makeColumn(this, 4);
    layout->addWidget(Label::heading("A captured launch"));
    layout->addWidget(m_origin);
    layout->addWidget(m_buffer);
    layout->addLayout(makeRow({m_depth, m_channels}));
    layout->addWidget(m_hint);
    setToolTip("A buffer does not say what it holds. Depth and channels are a guess, which changes only the picture. "
               "Colours are taken as BGR, as OpenCV has them.");

    connect(m_buffer, &QComboBox::activated, this,
            [this](int row) { m_workbench.showBuffer(m_workbench.document().views.at(row)); });
    for (const QComboBox* box : {m_depth, m_channels}) {
        connect(box, &QComboBox::activated, this, [this] {
            BufferView view = *m_workbench.document().source.view;
            view.depth = allDepths.at(m_depth->currentIndex());
            view.channels = m_channels->currentIndex() + 1;
            m_workbench.showBuffer(view);
        });
    }
    connect(&workbench, &Workbench::documentChanged, this, &CapturePanel::refresh);
    connect(&workbench.runs(), &Runs::outcomeChanged, this, &CapturePanel::refresh);
    hide();
}

QString CapturePanel::titleOf(const BufferView& view) const {
    const KernelRun* run = m_workbench.report().kernel();
    const std::uint64_t differing =
        run != nullptr ? UserKernelRun::of(m_workbench.report().selector())->found.differingBytes.at(view.buffer) : 0;
    const bool isWritten = !m_workbench.document().source.capture->buffers[view.buffer].changed.empty();
    return (run != nullptr ? qs(run->launch.arguments.at(view.argument).name)
                           : QString("Argument %1").arg(view.argument + 1)) +
           (differing > 0 ? ": " + countText(differing, "byte") + " differ"
            : isWritten   ? ", written"
                          : ", unchanged");
}

void CapturePanel::refresh() {
    const Document& document = m_workbench.document();
    const Source& source = document.source;
    setVisible(source.capture != nullptr);
    if (!source.capture)
        return;
    const Capture& capture = *source.capture;
    m_origin->setText(qs(capture.kernel + (capture.function.empty() ? "" : " in " + capture.function) + ", on ") +
                      shortName({.name = capture.device}));
    m_buffer->clear();
    for (const BufferView& view : document.views) {
        m_buffer->addItem(titleOf(view));
        if (view.buffer == source.view->buffer)
            m_buffer->setCurrentIndex(m_buffer->count() - 1);
    }
    m_depth->setCurrentIndex(static_cast<int>(source.view->depth));
    m_channels->setCurrentIndex(source.view->channels - 1);
    m_hint->setVisible(!source.view->followsConvention);
}

} // namespace umatscope
