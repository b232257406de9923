// Selects the pixels whose every channel lies within two bounds. A work-item takes 16 pixels.
//
// Build options:
//   T1         the sample type
//   CHANNELS   interleaved channels. The result has one.

typedef VECTOR(T1, 16) Samples;

__kernel void in_range(__global const uchar* src, int src_step, int src_offset, __global uchar* dst, int dst_step,
                       int dst_offset, int rows, int cols, T1 low, T1 high, T1 within, T1 elsewhere)
{
    const uint vectors = (cols - 1) / 16 + 1;
    const uint y = (uint)get_global_id(0) / vectors;
    const size_t x = (uint)get_global_id(0) - y * vectors;
    if (y >= (uint)rows)
        return;
    __global const Samples* row = (__global const Samples*)(src + src_offset + (size_t)y * src_step);
    union { char16 vectors[CHANNELS]; char lanes[16 * CHANNELS]; } hits;
#pragma unroll
    for (int i = 0; i < CHANNELS; ++i) {
        const Samples samples = row[min(x * CHANNELS + i, ((size_t)cols * CHANNELS - 1) / 16)];
        hits.vectors[i] = convert_char16((samples >= (Samples)(low)) & (samples <= (Samples)(high)));
    }
#if CHANNELS > 1
#pragma unroll
    for (int i = 0; i < 16 * CHANNELS; ++i)
        hits.lanes[i / CHANNELS] = i % CHANNELS == 0 ? hits.lanes[i] : hits.lanes[i] & hits.lanes[i / CHANNELS];
#endif
    STREAM(CONVERT_TO(T1, 16)(hits.vectors[0] & (char16)(1)) != (Samples)(0) ? (Samples)(within) : (Samples)(elsewhere),
           (__global Samples*)(dst + dst_offset + (size_t)y * dst_step) + x);
}
