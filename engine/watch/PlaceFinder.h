#pragma once

#include "engine/platform/DebugInfo.h"
#include "engine/watch/Messages.h"
#include "engine/watch/SourcePrivacy.h"

#include <map>
#include <unordered_map>

namespace umatscope {

/// One place in a watched process that calls OpenCV or OpenCL.
struct CallPlace {
    std::string function;
    std::string file;
    std::uint32_t line = 0;
    std::string caller;
    /// The keys that name it on each of its lines of the record, with a comma before each.
    std::string json;
    /// Its source line without comments and the text of strings, until the record has it.
    std::string code;
    /// The buffers that were first used here, and that the program still holds.
    std::uint64_t heldBuffers = 0;
    std::uint64_t heldBytes = 0;
    bool hasHeldMany = false;
};

/// Finds the line of the user's own code that a call comes from, outside the watched process.
class PlaceFinder {
public:
    /// It lives as long as the finder. Throws Error if the callers are no list.
    CallPlace& placeOf(const CallStart& start);

private:
    struct Caller {
        SourcePlace source;
        /// Where there is no debug information.
        std::string function;
    };

    struct SourceTexts {
        std::string whole;
        std::string withoutPrivate;
    };

    Caller callerIn(const std::string& packedCallers);
    const SourceTexts& textsOf(const std::string& file, SourceSyntax syntax);

    std::unordered_map<std::string, CallPlace> m_places;
    std::map<std::string, DebugInfo> m_modules;
    std::map<std::string, SourceTexts> m_sources;
    std::string m_key;
};

/// Counted from 1 and without its end, or empty beyond the last.
std::string_view lineOfText(std::string_view text, int number);

/// The text of a source file, or nothing for one that is missing or has more than 4 MiB.
std::string sourceText(const Path& file);

} // namespace umatscope
