#pragma once

#include "engine/image/Image.h"

#include <optional>

namespace umatscope {

/// What to threshold of a decoded image, whose 1 to 4 channels are grey, grey and alpha, RGB or RGBA.
enum class Channel : std::uint8_t { Grey, Red, Green, Blue, Alpha, All };

inline constexpr std::array allChannels{Channel::Grey, Channel::Red,   Channel::Green,
                                        Channel::Blue, Channel::Alpha, Channel::All};

/// The engine's own order is RGB. OpenCV's is BGR.
enum class ColourOrder : bool { Rgb, Bgr };

/// How many 32768ths of red, green and blue make OpenCV's grey.
inline constexpr std::array greyWeights{9798, 19235, 3735};

std::string_view name(Channel channel);
std::optional<Channel> parseChannel(std::string_view text);

bool hasAlpha(const Shape& shape);
int colourChannels(const Shape& shape);
bool offers(const Shape& shape, Channel channel);

/// The chosen samples, sharing the image's memory where they are all of it. Throws if it lacks the channel.
Image selectChannel(const Image& image, Channel channel);

/// A copy in which the first and the third channel have changed places. The image has three or four.
Image withRedAndBlueSwapped(const Image& image);
Image oneChannel(const Image& image, int index);

/// Whether the colour is flat while the alpha is not.
bool showsOnlyInAlpha(const Image& image);

} // namespace umatscope
