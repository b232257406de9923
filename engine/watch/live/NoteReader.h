#pragma once

#include "engine/watch/PlaceFinder.h"
#include "engine/watch/live/CallView.h"
#include "engine/watch/live/Control.h"
#include "engine/watch/profile/Line.h"

#include <iosfwd>

namespace umatscope {

/// Names a Line before the record has it.
struct LineKey {
    std::string file;
    std::uint32_t number = 0;
    std::string function;
    std::string caller;

    static LineKey of(const Line& line) { return {line.file, line.number, line.function, line.caller}; }
    auto operator<=>(const LineKey&) const = default;
};

/// A CallNote with its pictures unpacked.
struct NotedCall {
    CallNote note;
    LineKey line;
    std::vector<Control> controls;
    /// It is empty for a thumbnail.
    CallView view;
    CallMeasure measure;
    /// A few pixels of the view's main picture, with the outlines at their scale.
    CallView thumbnail;
    /// For a launch: which of its buffers are its source and its result.
    std::optional<std::uint32_t> inputBuffer;
    std::optional<std::uint32_t> outputBuffer;
};

/// Takes the notes that watched processes leave in a folder.
class NoteReader {
public:
    explicit NoteReader(Path folder) : m_folder(std::move(folder)) {}

    /// The files that wait, from the oldest on.
    std::vector<Path> waiting() const;
    /// Removes the file. Nothing if a newer note has replaced it, or if it is damaged.
    std::optional<NotedCall> take(const Path& file);

    /// Throws if the note is damaged.
    NotedCall read(std::istream& stream);

private:
    Path m_folder;
    PlaceFinder m_places;
};

} // namespace umatscope
