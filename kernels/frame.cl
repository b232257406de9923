// Draws the visible part of an image. One work-item averages the image pixels under one pixel of the frame.
// The view mode and the zoom are arguments, so looking around never compiles.
//
// Build options:
//   T1     the sample type
//   REAL   float, or double for f64 samples
//   SHOW_BYTES, SHOW_INTEGERS or SHOW_FLOATS
//          u8 is shown as it is. The others run from `black` to white over twice `half_span`.

#define ROW(base, step, y) ((__global const T1*)((base) + (size_t)(y) * (step)))

uint level_of(T1 sample, T1 black, REAL gain, REAL bias)
{
#if defined(SHOW_BYTES)
    return sample;
#else
#if defined(SHOW_INTEGERS)
    const REAL half_distance = sample > black ? (REAL)((uint)sample - (uint)black) * 0.5f : 0;
#else
    const REAL half_distance = sample * 0.5f - black * 0.5f;
#endif
    // In this order NaN comes out black.
    return (uint)fmin(fmax(half_distance * gain + bias, (REAL)0), (REAL)255);
#endif
}

bool differ(T1 a, T1 b)
{
#ifdef SHOW_FLOATS
    return a != b && !(isnan(a) && isnan(b));
#else
    return a != b;
#endif
}

#ifdef SHOW_BYTES
uint sum_of(uchar16 bytes)
{
    const uint4 pairs = (as_uint4(bytes) & 0x00ff00ffu) + (as_uint4(bytes) >> 8 & 0x00ff00ffu);
    const uint halves = pairs.x + pairs.y + pairs.z + pairs.w;
    return (halves & 0xffffu) + (halves >> 16);
}
#endif

// A tinted pixel is half its own colour and half the tint. `result` and `against` have `marked_channels`.
// Unless `no_data_colour` is 0, the pixels that `no_data` marks have that colour.
// `spans` holds the first and the end of the image's columns for each of the frame's, and then those of the rows.
__kernel void frame(__global const uchar* src, int src_step, int src_offset, int channels,
                    __global const uchar* result, __global const uchar* against, int marked_step, int marked_channels,
                    uint tint, int has_against, T1 black, REAL half_span,
                    __global uchar* dst, int dst_step, __global const int2* spans, int frame_width,
                    int left, int top, int width, int height,
                    __global const uchar* no_data, int no_data_step, uint no_data_colour) {
    if (get_global_id(0) >= (size_t)width || get_global_id(1) >= (size_t)height)
        return;
    const int2 columns = spans[left + get_global_id(0)];
    const int2 rows = spans[frame_width + top + get_global_id(1)];
    const REAL gain = half_span > 0 ? 255 / half_span : 0;
    const REAL bias = half_span > 0 ? 0.5f : 128;
    ulong3 sum = 0;
    ulong tinted = 0;

#ifdef SHOW_BYTES
    // Rows are padded to 16 samples, so a wide span can be read in aligned vectors with its ends masked.
    if (channels == 1 && marked_channels == 1 && no_data_colour == 0 && columns.y - columns.x >= 4) {
        ulong grey = 0;
        for (long x = columns.x & ~15; x < columns.y; x += 16) {
            const char16 lane = (char16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
            const uchar16 inside = as_uchar16((lane >= (char16)((char)max(columns.x - x, 0L))) &
                                              (lane < (char16)((char)min(columns.y - x, 16L))));
            for (int y = rows.x; y < rows.y; ++y) {
#define SIXTEEN(base, step) (*(__global const uchar16*)(ROW(base, step, y) + x))
                uchar16 levels = SIXTEEN(src + src_offset, src_step) & inside;
                if (tint != 0) {
                    const uchar16 other = has_against ? SIXTEEN(against, marked_step) : (uchar16)(0);
                    const uchar16 marks = as_uchar16(SIXTEEN(result, marked_step) != other) & inside & (uchar16)(1);
                    levels >>= marks;
                    tinted += sum_of(marks);
                }
                grey += sum_of(levels);
            }
        }
        sum = grey;
    } else
#endif
    {
        for (int y = rows.x; y < rows.y; ++y) {
            __global const T1* row = ROW(src + src_offset, src_step, y);
            for (size_t x = columns.x; x < (size_t)columns.y; ++x) {
                if (no_data_colour != 0 && no_data[(size_t)y * no_data_step + x] != 0) {
                    sum += convert_ulong3((uint3)(no_data_colour >> 16, no_data_colour >> 8, no_data_colour) & 0xffu);
                    continue;
                }
                const size_t at = x * channels;
                uint3 colour = level_of(row[at], black, gain, bias);
                if (channels >= 3)
                    colour.yz = (uint2)(level_of(row[at + 1], black, gain, bias), level_of(row[at + 2], black, gain, bias));
                uint mark = 0;
                for (size_t i = x * marked_channels; tint != 0 && i < (x + 1) * marked_channels; ++i)
                    mark |= differ(ROW(result, marked_step, y)[i], has_against ? ROW(against, marked_step, y)[i] : (T1)0);
                tinted += mark;
                sum += convert_ulong3(colour >> mark);
            }
        }
    }

    sum += tinted * convert_ulong3((uint3)(tint >> 17, tint >> 9, tint >> 1) & 0x7fu);
    const ulong count = (ulong)(columns.y - columns.x) * (rows.y - rows.x);
    const uint3 mean = convert_uint3(count == 1 ? sum : (sum + count / 2) / count);
    ((__global uint*)(dst + (top + get_global_id(1)) * dst_step))[left + get_global_id(0)] =
        0xff000000u | mean.x << 16 | mean.y << 8 | mean.z;
}
