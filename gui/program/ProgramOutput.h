#pragma once

#include "engine/base/Files.h"

#include <QStringDecoder>

namespace umatscope {

/// Follows the file that gets a watched program's output.
class ProgramOutput {
public:
    explicit ProgramOutput(Path file) : m_file(std::move(file)) {}

    /// What has been added since the last call, as plain text with its carriage returns. Of a flood it gives the end.
    QString takeNew();

private:
    Path m_file;
    qint64 m_position = 0;
    qsizetype m_column = 0;
    QStringDecoder m_decoder{QStringDecoder::Utf8};
};

} // namespace umatscope
