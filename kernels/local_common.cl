// What local_box.cl and local_weighted.cl share. The host puts this text in front of either.
//
// A work-group takes a band of rows of one channel. For each row it sums down the columns into its own part of
// `scratch`, and then along the row. A work-item handles 8 pixels at a time.
//
// Build options:
//   LOCAL_MEAN, LOCAL_GAUSSIAN, LOCAL_NIBLACK or LOCAL_SAUVOLA
//   THRESH_BINARY or THRESH_BINARY_INV
//   T1         the sample type
//   REAL       float, or double for f32 samples
//   CHANNELS   interleaved channels
//   ALIGNED    defined where 8 pixels are one aligned vector
//   GROUP      the local size, which is 1 on a CPU

#if defined(LOCAL_NIBLACK) || defined(LOCAL_SAUVOLA)
#define SPREAD
#endif

#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)
#define EIGHT(type) JOIN(type, 8)
#define CONVERT(type, value) JOIN(convert_, EIGHT(type))(value)

typedef EIGHT(T1) Samples;
typedef EIGHT(REAL) Reals;

// `reach` is how far along a row the kernel looks: `radius`, or less where the window is wider than the image.
// A launch takes the steps from `first_step` to before `end_step`, and `scratch` carries over to the next.
// `margin` is a multiple of 8 beyond `reach`. A scratch row holds `vectors` vectors: the margin, the image's
// columns and the margin again. `spread_scale` is Sauvola's R.
#define PARAMETERS                                                                                  \
    __global const uchar* src, int src_step, int src_offset, __global uchar* dst, int dst_step,     \
    int dst_offset, int rows, int cols, int radius, REAL offset, REAL k, REAL spread_scale,         \
    T1 maxval, int reach, int margin, int vectors, __global uchar* scratch,                         \
    __global const REAL* weights, long first_step, long end_step

#define SRC_ROW(y) ((__global const T1*)(src + src_offset + (size_t)inside(y, rows) * src_step) + get_global_id(1))
#define DST_ROW(y) ((__global T1*)(dst + dst_offset + (size_t)(y) * dst_step) + get_global_id(1))
#define BAND_START(band) (long)((band) * (ulong)rows / get_num_groups(0))

// A group has four scratch rows, each with room for 8 bytes a column.
#define SCRATCH_ROW(type, index) \
    ((__global type*)(scratch + ((get_group_id(1) * get_num_groups(0) + get_group_id(0)) * 4 + (index)) * vectors * 64))

// The row or column that stands in for one beyond the border.
int inside(long index, int length)
{
#ifdef SPREAD
    if (index >= 0 && index < length)
        return (int)index;
    const uint period = max(2 * (uint)length - 2, 1u);
    const uint phase = (uint)abs(index) % period;
    return min(phase, period - phase);
#else
    return (int)clamp(index, 0L, length - 1L);
#endif
}

Samples load_pixels(__global const T1* row, long x, int cols)
{
#ifdef ALIGNED
    if (x >= 0 && x + 8 <= cols)
        return *(__global const Samples*)(row + x);
#endif
#define AT(i) row[(size_t)inside(x + i, cols) * CHANNELS]
    return (Samples)(AT(0), AT(1), AT(2), AT(3), AT(4), AT(5), AT(6), AT(7));
}

// `above` is -1 where a pixel is above its threshold, and 0 elsewhere.
void store_pixels(int8 above, T1 maxval, __global T1* row, long x, int cols)
{
#ifdef THRESH_BINARY_INV
    above = ~above;
#endif
    const Samples result = CONVERT(T1, above & 1) != (Samples)(0) ? (Samples)(maxval) : (Samples)(0);
#ifdef ALIGNED
    if (x + 8 <= cols) {
        *(__global Samples*)(row + x) = result;
        return;
    }
#endif
    const union { Samples vector; T1 samples[8]; } lanes = {result};
    for (int i = 0; i < 8 && x + i < cols; ++i)
        row[(x + i) * CHANNELS] = lanes.samples[i];
}

// How far Niblack's or Sauvola's threshold lies above the window's mean.
Reals lift(Reals mean, Reals variance, REAL k, REAL spread_scale)
{
    const Reals spread = sqrt(fmax(variance, (Reals)(0)));
#ifdef LOCAL_NIBLACK
    return -k * spread;
#else
    return mean * k * (spread * (1 / spread_scale) - 1);
#endif
}

