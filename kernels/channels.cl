// Takes channels from an image of any step and offset, into rows that are padded.
//
// Build options:
//   T1         the sample type
//   CHANNELS   those of the source
//   TAKEN      the source's channels that make a pixel of the result, with commas between them
//   GREY       if it is defined: how many 32768ths of each of those three make the one sample of the result
//   PIXELS     for each work-item

__kernel void take_channels(__global const uchar* src, int src_step, int src_offset, __global uchar* dst, int dst_step,
                            int dst_offset, int rows, int cols)
{
    const uint across = (cols - 1) / PIXELS + 1;
    const size_t y = get_global_id(0) / across;
    const size_t left = (get_global_id(0) - y * across) * PIXELS;
    if (y >= rows)
        return;
    const int taken[] = {TAKEN};
    __global const T1* restrict in = (__global const T1*)(src + src_offset + y * src_step) + left * CHANNELS;
    __global T1* restrict out = (__global T1*)(dst + dst_offset + y * dst_step);
    const size_t count = min((size_t)PIXELS, cols - left);
    for (size_t x = 0; x < count; ++x) {
#define SAMPLE(i) in[x * CHANNELS + taken[i]]
#ifdef GREY
        const uint weights[] = {GREY};
        out[left + x] = (weights[0] * SAMPLE(0) + weights[1] * SAMPLE(1) + weights[2] * SAMPLE(2) + 16384) >> 15;
#else
#pragma unroll
        for (uint i = 0; i < sizeof(taken) / sizeof(int); ++i)
            out[(left + x) * (sizeof(taken) / sizeof(int)) + i] = SAMPLE(i);
#endif
    }
}
