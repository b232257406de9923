// Gamma correction of an 8-bit image through a table. The device fills the table anew for each
// value of the slider, so gamma is no argument of this kernel, and moving it never compiles.
//
// umat: slider gamma 0.2..5 = 2.2
// umat: table lut uchar[256] = 255 * pow(i / 255.0f, 1 / gamma)
// umat: result u8

__kernel void gamma_table(__global const uchar* src, int src_step, int src_offset,
                          __global uchar* dst, int dst_step, int dst_offset,
                          int rows, int cols, __global const uchar* lut)
{
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (x >= cols || y >= rows)
        return;

    __global const T* in = (__global const T*)(src + src_offset + (size_t)y * src_step);
    __global uchar* out = dst + dst_offset + (size_t)y * dst_step;
    for (int c = x * cn; c < (x + 1) * cn; ++c)
        out[c] = lut[convert_uchar_sat(in[c])];
}
