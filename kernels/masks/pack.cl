// Between an image of one channel and its bits. mask.cl goes in front of it.
//
// Build options:
//   T1       the sample type
//   HALVES   2 on a CPU, and 1 on a GPU, where neighbouring work-items should write next to each other

typedef VECTOR(T1, 16) Samples;

uint bits_of(Samples samples, int compares, T1 thresh)
{
    if (sizeof(T1) == 1 && !compares) {
        // A GPU would compare bytes one by one. The sum sets the top bit of each that is not zero, four at once.
        const union { Samples samples; uint4 words; } bytes = {samples};
        const uint4 tops = (((bytes.words & 0x7f7f7f7fu) + 0x7f7f7f7fu) | bytes.words) & 0x80808080u;
        const uint4 fours = tops * 0x00204081u >> 28;
        return fours.x | fours.y << 4 | fours.z << 8 | fours.w << 12;
    }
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

// A work-item copies one word into another layout. It inverts the bits of `flip`, and then leaves out those of
// `without` if it `clears`.
__kernel void copy_mask(__global const uint* src, uint src_stride, uint src_margin, uint flip,
                        __global const uint* without, int clears, LAYOUT, __global uint* dst)
{
    if (get_global_id(0) >= WORD_COUNT)
        return;
    const uint index = get_global_id(0);
    const uint y = index / stride;
    const int word = index - y * stride - margin;
    const uint inside = pixels_of(word, cols);
    const uint found = inside != 0 ? src[y * src_stride + src_margin + word] ^ flip : 0;
    dst[index] = found & inside & (clears ? ~without[index] : ~0u);
}

// Each work-group counts its set bits. A work-item takes every n-th word, or on a CPU a stretch of them.
__kernel void count_bits(__global const uint* bits, uint words, uint share, __global uint* counts)
{
    const size_t item = get_global_id(0);
    const size_t step = HALVES == 2 ? 1 : get_global_size(0);
    uint found = 0;
    for (size_t i = 0, index = HALVES == 2 ? item * share : item; i < share && index < words; ++i, index += step)
        found += popcount(bits[index]);
    atomic_add(counts + get_group_id(0), found);
}

Samples samples_of(uint sixteen, T1 for_set)
{
    const uint4 ones = ((uint4)(sixteen) >> (uint4)(0, 4, 8, 12) & 15u) * 0x00204081u & 0x01010101u;
    // A GPU would select bytes one by one, where it multiplies four at once.
    const union { uint4 words; Samples samples; } bytes = {ones * (uchar)(int)for_set};
    if (sizeof(T1) == 1)
        return bytes.samples;
    return CONVERT_TO(T1, 16)(as_uchar16(ones)) != (Samples)(0) ? (Samples)(for_set) : (Samples)(0);
}

// A work-item writes the samples of HALVES halves of a word.
__kernel void unpack(__global uchar* dst, int dst_step, int dst_offset, LAYOUT, T1 for_set, __global const uint* bits)
{
    if (get_global_id(0) * HALVES / 2 >= WORD_COUNT)
        return;
    const uint index = get_global_id(0) * HALVES / 2;
    const uint y = index / stride;
    const int word = index - y * stride - margin;
    if (word < 0)
        return;
    const uint found = bits[index];
    __global Samples* samples = (__global Samples*)(dst + dst_offset + (size_t)y * dst_step) + 2 * word;
#pragma unroll
    for (int i = 0; i < HALVES; ++i) {
        const int part = HALVES == 2 ? i : get_global_id(0) % 2;
        if (32L * word + 16 * part < cols)
            STREAM(samples_of(found >> 16 * part, for_set), samples + part);
    }
}
