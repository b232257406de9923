#pragma once

// What a watched process tells the window while it runs. Both come from one build, so this is no stored format.

#include "engine/capture/Capture.h"
#include "engine/watch/Messages.h"
#include "engine/watch/record/Declarations.h"

namespace umatscope {

/// Each note is a file in this folder, named by its number with ".note". It holds the length of the CallNote, the note
/// itself, and then the bytes of each of its buffers.
inline constexpr std::string_view notesFolder = "/../notes/";
/// It is set in the process that repeats a script's calls, whose calls are noted and not recorded.
inline constexpr const char* repeatsVariable = "UMATSCOPE_WATCH_REPEATS";

/// What the first call after a move of a slider took.
struct MoveEffect {
    std::uint64_t move = 0;
    Origin origin = Origin::Memory;
    std::uint32_t launches = 0;
    double ms = 0;
};

/// An image of a script's call, or a buffer of a launch.
struct NotedBuffer {
    static constexpr std::uint64_t mostBytes = std::uint64_t{256} << 20;

    /// Whether it was copied after the call.
    std::uint8_t isOutput = 0;
    std::uint64_t bytes = 0;
    /// Among the launch's buffers.
    std::uint32_t buffer = 0;
    /// Only an image has these. They count what was copied.
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    std::uint32_t channels = 0;
    /// A thumbnail has only every so many of the image's rows and columns.
    std::uint32_t rowStride = 1;
    std::uint32_t columnStride = 1;
    /// Such as "u8".
    std::string depth;
    /// Such as "HSV", as OpenCV's conversions call it. It is empty for BGR.
    std::string colours;

    static void fields(auto& self, auto& archive) {
        archive(self.isOutput, self.bytes, self.buffer, self.width, self.height, self.channels, self.rowStride,
                self.columnStride, self.depth, self.colours);
    }
};

/// One call of a script, or one launch of any other program, with as much as the window wants of it.
struct CallNote {
    enum class Extent : std::uint8_t {
        Thumbnail,
        Selected,
        /// A call that may not come again soon gives all its pictures unasked.
        Whole
    };

    /// So many of the first calls from a script's line count as calls that may not come again.
    static constexpr std::uint32_t firstCalls = 4;

    Extent extent = Extent::Thumbnail;
    /// A hash of where the call comes from, which is the same in each run of the program.
    std::uint64_t place = 0;
    /// Which of the frame's calls from that place it is, from 0. Before a loop is known, it counts the `firstCalls`.
    std::uint32_t ordinal = 0;
    /// Which of the launches of one call of OpenCV it is, from 0.
    std::uint32_t part = 0;
    std::uint32_t process = 0;
    /// Its time is that of the call's end.
    CallStart start;
    std::uint8_t isRepeat = 0;
    /// The move whose values the call had.
    std::uint64_t move = 0;
    MoveEffect effect;

    /// A script's controls, as a JSON list.
    std::string controls;
    /// What the call has found, as floats. Each outline is the count of its points, and then their x and y.
    std::string outlines;
    std::uint8_t hasOutlines = 0;

    /// With the program's own values, and without buffers or a source.
    Capture launch;
    /// By their names, the bytes that settings have put in their place.
    std::map<std::string, std::string> changedArguments;
    std::vector<std::uint64_t> bufferSizes;
    std::vector<Declaration> declarations;
    std::vector<NotedBuffer> buffers;

    static void fields(auto& self, auto& archive) {
        archive(self.extent, self.place, self.ordinal, self.part, self.process, self.start, self.isRepeat, self.move,
                self.effect, self.controls, self.outlines, self.hasOutlines, self.launch, self.changedArguments,
                self.bufferSizes, self.declarations, self.buffers);
    }
};

} // namespace umatscope
