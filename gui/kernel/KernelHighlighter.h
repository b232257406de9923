#pragma once

#include <QPalette>
#include <QSyntaxHighlighter>

namespace umatscope {

/// Colours OpenCL C: keywords, types, numbers, directives and comments.
class KernelHighlighter : public QSyntaxHighlighter {
public:
    using QSyntaxHighlighter::QSyntaxHighlighter;

protected:
    void highlightBlock(const QString& line) override;

private:
    void markComments(const QString& line, const QColor& colour);
};

} // namespace umatscope
