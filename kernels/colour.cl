// One channel of a video's frame, from its planes of luma and chroma. engine/image/Yuv.h describes them and the matrix.

// Each of 8 values for two pixels.
#define TWICE(values) (values).s0011223344556677

// A work-item makes 16 pixels in each of two rows. `weights` say how many 32768ths of red, green and blue make one.
__kernel void colour(__global const uchar* src, int src_step, int src_offset, __global uchar* dst, int dst_step,
                     int dst_offset, int rows, int vectors, int chroma_width, int black, int luma, int red_from_v,
                     int green_from_u, int green_from_v, int blue_from_u, int red_weight, int green_weight, int blue_weight)
{
    const uint pair = (uint)get_global_id(0) / vectors;
    const uint x = (uint)get_global_id(0) - pair * vectors;
    if (pair >= (uint)rows / 2)
        return;
    __global const uchar* chroma = src + src_offset + (size_t)(rows + pair) * src_step;
    const int8 u = convert_int8(((__global const uchar8*)chroma)[x]) - 128;
    const int8 v = convert_int8(((__global const uchar8*)(chroma + chroma_width))[x]) - 128;
    const short16 red = TWICE(convert_short8(v * red_from_v >> 13));
    const short16 green = TWICE(convert_short8((u * green_from_u >> 13) + (v * green_from_v >> 13)));
    const short16 blue = TWICE(convert_short8(u * blue_from_u >> 13));
#pragma unroll
    for (uint i = 0; i < 2; ++i) {
        const size_t y = 2 * pair + i;
        const int16 samples = convert_int16(((__global const uchar16*)(src + src_offset + y * src_step))[x]);
        const short16 light = convert_short16((samples - black) * luma >> 13);
#define LEVEL(tint) convert_int16(min(max(light + tint, (short16)(0)), (short16)(255)))
        ((__global uchar16*)(dst + dst_offset + y * dst_step))[x] =
            convert_uchar16((LEVEL(red) * red_weight + LEVEL(green) * green_weight + LEVEL(blue) * blue_weight + 16384) >> 15);
    }
}
