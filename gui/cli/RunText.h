#pragma once

#include "engine/chain/Race.h"
#include "engine/chain/Report.h"
#include "gui/cli/Document.h"
#include <QJsonObject>

namespace umatscope {

/// What `run` says of the file behind a run. It holds no pixels.
struct RunSubject {
    explicit RunSubject(const Document& document);

    Path path;
    int page;
    int pages;
    /// As it was decoded.
    Shape shape;
    std::string channel;
    Metadata metadata;
};

QJsonObject runJson(const RunSubject& subject, const Report& report, const Path& output);
QString runLine(const RunSubject& subject, const Report& report, const Path& output);
const char* whatWasCompared(const Comparison& comparison);

/// A table with a verdict, or a row of JSON for each lap.
void printRace(const std::vector<Lap>& laps, const RunSubject& subject, const Path& output,
               const std::vector<std::string>& notices, bool json);

} // namespace umatscope
