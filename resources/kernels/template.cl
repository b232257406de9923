// A kernel is bound by its signature:
//   a const pointer, a step and an offset    the source
//   any other pointer, a step and an offset  the result
//   two ints after either                    rows and columns
//   any other number                         a slider
// T is the type of a sample, and cn counts the channels. Steps and offsets count bytes.
//
// Comment lines that start with "umat:" declare more. Two are in use:
// umat: slider gain 0..4 = 1.5
// umat: result u8
//
// For the others, take away the "e.g.":
// e.g. umat: define RADIUS 1..8 = 2              // a -D value on a slider
// e.g. umat: tune TILE 8, 16, 32 = 16            // a -D value for the tuner
// e.g. umat: local TILE TILE                     // the local size
// e.g. umat: item 4 1                            // pixels for each work-item
// e.g. umat: buffer counts int[256]              // for "__global int* counts", or a __local pointer
// e.g. umat: table lut uchar[256] = gain * i     // for an argument "__constant uchar* lut"

__kernel void brighten(__global const uchar* src, int src_step, int src_offset,
                       __global uchar* dst, int dst_step, int dst_offset,
                       int rows, int cols, float gain)
{
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    // The global size is rounded up to whole work-groups.
    if (x >= cols || y >= rows)
        return;

    __global const T* in = (__global const T*)(src + src_offset + (size_t)y * src_step);
    __global uchar* out = dst + dst_offset + (size_t)y * dst_step;
    for (int c = x * cn; c < (x + 1) * cn; ++c)
        out[c] = convert_uchar_sat_rte(gain * in[c]);
}
