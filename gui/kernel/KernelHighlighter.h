#pragma once

#include <QPalette>
#include <QSyntaxHighlighter>

namespace umatscope {

/// Colours OpenCL C: keywords, types, numbers, directives and comments.
class KernelHighlighter : public QSyntaxHighlighter {
public:
    using QSyntaxHighlighter::QSyntaxHighlighter;

    /// Whether a word is a keyword, a type or a number.
    static bool isColoured(const QString& word);

protected:
    void highlightBlock(const QString& line) override;

private:
    void markComments(const QString& line, const QColor& colour);
};

} // namespace umatscope
