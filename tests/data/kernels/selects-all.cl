// Selects every pixel, also those that hold no data.
// umat: result u8
__kernel void selects_all(__global const uchar* src, int src_step, int src_offset,
                          __global uchar* dst, int dst_step, int dst_offset, int rows, int cols)
{
    const int x = get_global_id(0), y = get_global_id(1);
    if (x < cols && y < rows)
        dst[dst_offset + y * dst_step + x] = 255;
}
