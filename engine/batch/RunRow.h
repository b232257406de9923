#pragma once

#include "engine/base/Json.h"
#include "engine/chain/KernelProblem.h"
#include "engine/chain/Report.h"
#include "engine/recipe/Document.h"

namespace umatscope {

/// What a batch says of the file behind a run. It holds no pixels.
struct RunSource {
    explicit RunSource(const Document& document);

    Path path;
    int page;
    int pages;
    /// As it was decoded.
    Shape shape;
    std::string channel;
    Metadata metadata;
    std::optional<double> seconds;
    bool isLive;
    std::string cameraMode;
};

/// What a row has taken around its run, in milliseconds.
struct RowTimes {
    /// Starting the driver before the first file is read.
    double start = 0;
    /// Waiting for the pixels.
    double read = 0;
    /// Making and writing its tables and pictures, or waiting for a thread that writes.
    double save = 0;
    /// All the time since the row before.
    double total = 0;
};

/// A run that is still to be told of.
struct RunRow {
    RunSource source;
    Report report;
    /// As CSV, in pieces, since joining them would take longer than making them.
    std::vector<std::string> objects;
    /// The command that repeats it, without its output.
    std::vector<std::string> command;
    Path output;
    bool replacesFile = false;
    /// See Evaluation::selectedShare.
    std::optional<double> share;
    /// What the quick check of a user's kernel has shown.
    std::vector<KernelProblem> problems;

    RowTimes times;

    /// A device's lap in a race has no times beside its run's.
    double totalMs() const { return std::max(times.total, report.startingMs + report.trace.ms); }
    /// docs/command-line.md lists the keys.
    Json json() const;
};

const char* whatWasCompared(const Comparison& comparison);

} // namespace umatscope
