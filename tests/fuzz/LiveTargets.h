#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace umatscope::test {

// The two directions of the channel between the window and a watched program. Each throws Error for bytes that it
// refuses, and std::logic_error for a broken promise.

/// The bytes are the start of the file that holds the OrderBoard.
void exerciseOrders(std::string_view bytes);
/// The bytes are the file of a CallNote.
void exerciseNote(std::string_view bytes);
/// The bytes are the text after --set.
void exerciseSetting(std::string_view bytes);

/// Sound inputs for those three, which no file can supply, since they have no stored format.
std::vector<std::string> liveSeeds();
/// The note of a launch whose buffer comes with 16 bytes, whatever size it claims.
std::string launchNoteSeed(std::uint64_t claimedBytes);

} // namespace umatscope::test
