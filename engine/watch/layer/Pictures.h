#pragma once

#include <cstdint>
#include <string_view>

namespace umatscope {

/// Notes that this thread begins a call from a place, and tells whether its pictures may belong to the snapshot.
bool beginCallForSnapshot(std::uint64_t place);

/// The answer that this thread's latest call got.
bool isCallInSnapshot();

/// Tells whether so many more bytes fit the budget, and counts them if they do.
bool reservePictureBytes(std::uint64_t bytes);

/// `atMs` is a moment during the call, and `ending` that of the file.
void leavePicture(double atMs, std::string_view ending, std::string_view bytes);

} // namespace umatscope
