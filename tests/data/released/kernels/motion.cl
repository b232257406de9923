// What has moved: the pixels that differ from the frame before by more than `least`. Try it on a video, a camera or the
// moving sample. A source that is named `previous` holds the frame before, and at the first frame that same one.
//
// umat: slider least 0..100 = 12
// umat: result u8

#define ROW(image) ((__global const T*)(image + image##_offset + (size_t)y * image##_step))

__kernel void motion(__global const uchar* src, int src_step, int src_offset,
                     __global const uchar* previous, int previous_step, int previous_offset,
                     __global uchar* dst, int dst_step, int dst_offset, int rows, int cols, float least)
{
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (x >= cols || y >= rows)
        return;

    __global uchar* out = dst + dst_offset + (size_t)y * dst_step;
#pragma unroll
    for (int at = x * cn; at < (x + 1) * cn; ++at)
        out[at] = fabs((float)ROW(src)[at] - (float)ROW(previous)[at]) > least ? 255 : 0;
}
