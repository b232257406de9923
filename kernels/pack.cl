// Between an image of one channel and its bits. mask.cl goes in front of it.
//
// Build options:
//   T1   the sample type

typedef VECTOR(T1, 16) Samples;

uint bits_of(Samples samples, int compares, T1 thresh)
{
    const char16 hits = convert_char16(compares ? samples > (Samples)(thresh) : samples != (Samples)(0));
    // The product gathers one bit of each byte in the highest byte.
    const uint4 nibbles = (as_uint4(hits) & 0x08040201u) * 0x01010101u >> 24;
    return nibbles.x | nibbles.y << 4 | nibbles.z << 8 | nibbles.w << 12;
}

// A work-item makes one word, of the samples above `thresh` if it `compares`, and else of those that are not zero.
// The bits of `force` are set whatever the samples, and then those of `flip` are inverted.
__kernel void pack(__global const uchar* src, int src_step, int src_offset, LAYOUT, int compares, T1 thresh, uint force,
                   uint flip, __global uint* bits)
{
    if (get_global_id(0) >= WORD_COUNT)
        return;
    const uint index = get_global_id(0);
    const uint y = index / stride;
    const int word = index - y * stride - margin;
    const uint inside = pixels_of(word, cols);
    uint found = 0;
    if (inside != 0) {
        __global const Samples* samples = (__global const Samples*)(src + src_offset + (size_t)y * src_step) + 2 * word;
        found = bits_of(samples[0], compares, thresh) | bits_of(samples[inside >> 16 & 1], compares, thresh) << 16;
    }
    bits[index] = ((found | force) ^ flip) & inside;
}

// A work-item writes the samples of one word.
__kernel void unpack(__global uchar* dst, int dst_step, int dst_offset, LAYOUT, T1 for_set, T1 for_clear,
                     __global const uint* bits)
{
    const uint index = get_global_id(0);
    const uint y = index / stride;
    const int word = index - y * stride - margin;
    if (y >= (uint)rows || pixels_of(word, cols) == 0)
        return;
    __global Samples* samples = (__global Samples*)(dst + dst_offset + (size_t)y * dst_step) + 2 * word;
#pragma unroll
    for (int part = 0; part < 2; ++part) {
        const uint4 nibbles = (uint4)(bits[index] >> 16 * part) >> (uint4)(0, 4, 8, 12) & 15u;
        const Samples ones = CONVERT_TO(T1, 16)(as_uchar16(nibbles * 0x00204081u & 0x01010101u));
        if (32L * word + 16 * part < cols)
            STREAM(ones != (Samples)(0) ? (Samples)(for_set) : (Samples)(for_clear), samples + part);
    }
}
