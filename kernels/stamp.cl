// Copies an image, and puts one value into its no-data pixels. A work-item takes 16 samples.
//
// Build options:
//   T1, T2     the sample types of the source and of the copy
//   CHANNELS   interleaved channels. `no_data` has one.

__kernel void stamp(__global const uchar* src, int src_step, int src_offset, __global const uchar* no_data, int no_data_step,
                    int no_data_offset, __global uchar* dst, int dst_step, int dst_offset, int rows, int cols, T2 value) {
    const size_t runs = (cols - 1) / 16 + 1;
    const size_t y = get_global_id(0) / runs;
    const size_t left = (get_global_id(0) - y * runs) * 16;
    if (y >= (size_t)rows)
        return;
    __global const T1* from = (__global const T1*)(src + src_offset + y * src_step);
    __global T2* to = (__global T2*)(dst + dst_offset + y * dst_step);
    no_data += no_data_offset + y * no_data_step;
    #if CHANNELS == 1
    // The rows are padded to whole vectors.
    typedef VECTOR(T2, 16) Samples;
    const Samples marks = CONVERT_TO(T2, 16)(*(__global const uchar16*)(no_data + left));
    *(__global Samples*)(to + left) =
        marks != (Samples)(0) ? (Samples)(value) : CONVERT_TO(T2, 16)(*(__global const VECTOR(T1, 16)*)(from + left));
#else
    for (size_t at = left; at < min(left + 16, (size_t)cols); ++at)
        to[at] = no_data[at / CHANNELS] != 0 ? value : (T2)from[at];
#endif
}
