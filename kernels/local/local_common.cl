// What local_box.cl, local_weighted.cl and local_tiles.cl share. The host puts border.cl and this in front of each.
//
// A work-group takes a band of rows of one channel. For each row it sums down the columns into its own part of
// `scratch`, and then along the row. A work-item handles 8 pixels at a time.
//
// Build options:
//   LOCAL_MEAN, LOCAL_GAUSSIAN, LOCAL_NIBLACK, LOCAL_SAUVOLA, LOCAL_WOLF, LOCAL_NICK or LOCAL_PHANSALKAR
//   THRESH_BINARY or THRESH_BINARY_INV
//   T1         the sample type
//   REAL       float, or double for f32 samples
//   CHANNELS   interleaved channels
//   ALIGNED    defined where 8 pixels are one aligned vector
//   GROUP      the local size, which is 1 on a CPU
//   SURVEY     defined for Wolf's first pass, which writes no pixels

#define EIGHT(type) JOIN(type, 8)
#define CONVERT(type, value) JOIN(convert_, EIGHT(type))(value)

typedef EIGHT(T1) Samples;
typedef EIGHT(REAL) Reals;

// `reach` is how far along a row the kernel looks: `radius`, or less where the window is wider than the image.
// A launch takes the steps from `first_step` to before `end_step`, and `scratch` carries over to the next.
// `margin` is a multiple of 8 beyond `reach`. A scratch row holds `vectors` vectors: the margin, the image's
// columns and the margin again. `spread_scale` is R.
// `survey` holds the lowest sample and the greatest variance: of each work-item in Wolf's first pass, and of each
// channel in the second.
#define PARAMETERS                                                                                  \
    __global const uchar* src, int src_step, int src_offset, __global uchar* dst, int dst_step,     \
    int dst_offset, int rows, int cols, int radius, REAL offset, REAL k, REAL spread_scale,         \
    T1 maxval, int reach, int margin, int vectors, __global uchar* scratch,                         \
    __global const REAL* weights, __global REAL* survey, long first_step, long end_step

#define SRC_ROW(y) ((__global const T1*)(src + src_offset + (size_t)inside(y, rows) * src_step) + get_global_id(1))
#define DST_ROW(y) ((__global T1*)(dst + dst_offset + (size_t)(y) * dst_step) + get_global_id(1))
#define BAND_START(band) (long)((band) * (ulong)rows / get_num_groups(0))

// A group has four scratch rows, each with room for 8 bytes a column.
#define SCRATCH_ROW(type, index) \
    ((__global type*)(scratch + ((get_group_id(1) * get_num_groups(0) + get_group_id(0)) * 4 + (index)) * vectors * 64))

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
Samples outcomes(int8 above, T1 maxval)
{
#ifdef THRESH_BINARY_INV
    above = ~above;
#endif
    return CONVERT(T1, above & 1) != (Samples)(0) ? (Samples)(maxval) : (Samples)(0);
}

void store_pixels(int8 above, T1 maxval, __global T1* row, long x, int cols)
{
    const Samples result = outcomes(above, maxval);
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

// How far the threshold lies above the window's mean.
Reals lift(Reals mean, Reals variance, REAL k, REAL spread_scale, __global const REAL* survey)
{
    variance = fmax(variance, (Reals)(0));
#if defined(SURVEY)
    // Other work-items are still writing `survey`, and no threshold is needed yet.
    return 0;
#elif defined(LOCAL_NIBLACK)
    return -k * sqrt(variance);
#elif defined(LOCAL_NICK)
    return k * sqrt(2 * variance + mean * mean);
#elif defined(LOCAL_WOLF)
    survey += 2 * get_global_id(1);
    return k * (mean - survey[0]) * (sqrt(variance * (survey[1] > 0 ? 1 / survey[1] : 0)) - 1);
#elif defined(LOCAL_PHANSALKAR)
    return mean * (2 * exp(mean * (-5 / spread_scale)) + k * (sqrt(variance) * (1 / spread_scale) - 1));
#else
    return mean * k * (sqrt(variance) * (1 / spread_scale) - 1);
#endif
}

// Wolf's first pass, for the 8 pixels from column `x`.
void note(Reals pixels, Reals variance, long x, int cols, __global REAL* survey)
{
    survey += 2 * (get_global_id(1) * get_global_size(0) + get_global_id(0));
    const union { Reals vectors[2]; REAL lanes[2][8]; } found = {{pixels, variance}};
    REAL lowest = survey[0];
    REAL greatest = survey[1];
    for (int i = 0; i < 8 && x + i < cols; ++i) {
        lowest = isfinite(found.lanes[0][i]) ? fmin(lowest, found.lanes[0][i]) : lowest;
        greatest = fmax(greatest, found.lanes[1][i]);
    }
    survey[0] = lowest;
    survey[1] = greatest;
}

#ifndef FLOATS

// For integers. The window's mean lies `shift` above each pixel.
int8 above_lifted(float8 pixels, float8 shift, float8 variance, float k, float spread_scale, __global const float* survey)
{
    const float8 gap = shift + lift(pixels + shift, variance, k, spread_scale, survey);
#if defined(LOCAL_WOLF) || defined(LOCAL_NICK)
    return pixels > fmax(rint(pixels + gap), 0.0f);
#else
    return gap < 0;
#endif
}

// The same as pixel + offset > round(sum / area), with no division.
#define ABOVE_MEAN(pixels, sum, area)                                                                             \
    convert_int8((sum) + (area) / 2 < CONVERT(SUM, clamp(convert_int8(pixels) + (int)offset, (int8)(0),           \
                                                         (int8)(1 << 8 * sizeof(T1)))) * (area))

#endif
