// The strength of edges: gain * (|dx| + |dy|) by Sobel's weights, with the border repeated.
// A work-item does 16 pixels at once, which is several times faster on a CPU.
//
// umat: slider gain 0..2 = 0.5
// umat: result u8
// umat: item 16 1

#define ROW(y) ((__global const T*)(src + src_offset + (size_t)(y) * src_step))

// AT(row, column) gives one sample, or 16 of them.
#define STRENGTH(AT, left, middle, right) \
    (fabs(AT(above, right) - AT(above, left) + 2 * (AT(here, right) - AT(here, left)) \
          + AT(below, right) - AT(below, left)) + \
     fabs(AT(below, left) - AT(above, left) + 2 * (AT(below, middle) - AT(above, middle)) \
          + AT(below, right) - AT(above, right)))
#define ONE(row, at) ((float)row[at])
#define SIXTEEN(row, at) convert_float16(vload16(0, row + (at)))

__kernel void sobel(__global const uchar* src, int src_step, int src_offset,
                    __global uchar* dst, int dst_step, int dst_offset,
                    int rows, int cols, float gain)
{
    const int first = get_global_id(0) * 16;
    const int y = get_global_id(1);
    if (first >= cols || y >= rows)
        return;

    __global const T* above = ROW(max(y - 1, 0));
    __global const T* here = ROW(y);
    __global const T* below = ROW(min(y + 1, rows - 1));
    __global uchar* out = dst + dst_offset + (size_t)y * dst_step;

    if (first > 0 && first + 16 < cols) {
        for (int part = 0; part < cn; ++part) {
            const int i = first * cn + part * 16;
            const float16 strength = gain * STRENGTH(SIXTEEN, i - cn, i, i + cn);
            const uchar16 levels = convert_uchar16(convert_int16(fmin(fmax(strength, 0.0f), 255.0f) + 0.5f));
            // An aligned store is faster, but only padded rows allow it.
            if ((dst_offset | dst_step) % 16 == 0)
                *(__global uchar16*)(out + i) = levels;
            else
                vstore16(levels, 0, out + i);
        }
        return;
    }
    for (int i = first * cn; i < min(first + 16, cols) * cn; ++i) {
        const float strength = gain * STRENGTH(ONE, i < cn ? i : i - cn, i, i + cn < cols * cn ? i + cn : i);
        out[i] = (uchar)(fmin(fmax(strength, 0.0f), 255.0f) + 0.5f);
    }
}
