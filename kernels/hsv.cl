// Hue, saturation and value of u8 RGB, rounded as OpenCV rounds them. A work-item takes 16 pixels.

#define IMAGES __global const uchar* src, int src_step, int src_offset, __global uchar* dst, int dst_step, int dst_offset, int rows, int cols

typedef struct {
    int16 hue;
    int16 saturation;
    int16 value;
} Hsv;

// The nearest whole number. The estimate in floats can be off by one.
int16 quotient(int dividend, int16 divisor)
{
    divisor = max(divisor, (int16)(1));
    const int16 estimate = convert_int16(dividend / convert_float16(divisor) + 0.5f);
    const int16 twice_the_rest = 2 * (dividend - estimate * divisor);
    return estimate - (twice_the_rest > divisor) + (twice_the_rest < -divisor);
}

Hsv hsv_at(__global const uchar* row, size_t vector, int cols)
{
    const size_t last = (3 * (size_t)cols - 1) / 16;
    const uchar16 a = ((__global const uchar16*)row)[3 * vector];
    const uchar16 b = ((__global const uchar16*)row)[min(3 * vector + 1, last)];
    const uchar16 c = ((__global const uchar16*)row)[min(3 * vector + 2, last)];
    const int16 red = convert_int16((uchar16)(a.s0369, a.scf, b.s258b, b.se, c.s147a, c.sd));
    const int16 green = convert_int16((uchar16)(a.s147a, a.sd, b.s0369, b.scf, c.s258b, c.se));
    const int16 blue = convert_int16((uchar16)(a.s258b, a.se, b.s147a, b.sd, c.s0369, c.scf));
    const int16 value = max(max(red, green), blue);
    const int16 chroma = value - min(min(red, green), blue);
    const int16 sixths = value == red ? green - blue : value == green ? blue - red + 2 * chroma : red - green + 4 * chroma;
    const int16 hue = (sixths * quotient(30 * 4096, chroma) + 2048) >> 12;
    const Hsv found = {hue + ((hue < 0) & 180), (chroma * quotient(255 * 4096, value) + 2048) >> 12, value};
    return found;
}

#define TAKE_PIXELS                                                       \
    const uint vectors = (cols - 1) / 16 + 1;                             \
    const uint y = (uint)get_global_id(0) / vectors;                      \
    const size_t x = (uint)get_global_id(0) - y * vectors;                \
    if (y >= (uint)rows)                                                  \
        return;                                                           \
    const Hsv found = hsv_at(src + src_offset + (size_t)y * src_step, x, cols); \
    __global uchar16* out = (__global uchar16*)(dst + dst_offset + (size_t)y * dst_step) + x

// With `h1` above `h2` the hue wraps.
__kernel void in_hsv(IMAGES, int h1, int h2, int s1, int s2, int v1, int v2, uchar within, uchar elsewhere)
{
    TAKE_PIXELS;
    const int16 has_hue = h1 <= h2 ? (found.hue >= h1) & (found.hue <= h2) : (found.hue >= h1) | (found.hue <= h2);
    const int16 hits = has_hue & (found.saturation >= s1) & (found.saturation <= s2) & (found.value >= v1) & (found.value <= v2);
    *out = convert_char16(hits) ? (uchar16)(within) : (uchar16)(elsewhere);
}

// For the histograms.
__kernel void hsv_channel(IMAGES, int channel)
{
    TAKE_PIXELS;
    *out = convert_uchar16(channel == 0 ? found.hue : channel == 1 ? found.saturation : found.value);
}
