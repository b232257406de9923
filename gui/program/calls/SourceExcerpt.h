#pragma once

#include "engine/watch/profile/Line.h"

#include <QPlainTextEdit>

namespace umatscope {

/// A line of the watched program, marked among its neighbours. If its file has changed since, the line as it ran.
class SourceExcerpt : public QPlainTextEdit {
public:
    SourceExcerpt();

    void display(const Line& line);

private:
    const Line* m_line = nullptr;
};

} // namespace umatscope
