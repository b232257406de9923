// A Gaussian blur. A work-group takes a band of rows. For each row it sums down the columns into its own part of
// `scratch`, reflects that into the margins, and then sums along it. A work-item handles 8 samples at a time,
// which the padding of the rows allows. With TILES it works as tiles.cl says, which goes in front of it.
//
// Build options:
//   T1       the sample type
//   REAL     float, or double for s32 and f64
//   REFLECT  always defined, for border.cl
//   FLOATS   defined for f32 and f64, whose sums are not rounded

typedef JOIN(T1, 8) Samples;
typedef JOIN(REAL, 8) Reals;

#define TO_REALS JOIN(convert_, JOIN(REAL, 8))
#ifdef FLOATS
#define TO_SAMPLES(sums) (sums)
#else
#define TO_SAMPLES(sums) JOIN(JOIN(convert_, JOIN(T1, 8)), _sat)(floor((sums) + 0.5f))
#endif

#ifdef TILES

// `margin` and `weights` are as tiles.cl says.
__kernel void blur(__global const uchar* src, int src_step, int src_offset,
                   __global uchar* dst, int dst_step, int dst_offset, int rows, int cols,
                   int channels, int radius, __global const float8* weights, int margin)
{
    WEIGHED_SUMS(columns);
    const Tile tile = tile_of(cols, margin, WEIGHED_ROWS);
    weigh_columns(columns, src + src_offset, src_step, rows, cols, tile, margin, weights);
    FOR_EACH_EIGHT(tile, rows, cols) {
        __global T1* row = (__global T1*)(dst + dst_offset + (size_t)(tile.top + y) * dst_step);
        *(__global Samples*)(row + tile.left + x) = TO_SAMPLES(weigh_row(columns, x, y, margin, weights));
    }
}

#else

// `weights` run from the centre outwards. `margin` counts samples, and is a multiple of 8 that holds the radius.
// A launch takes the rows of each band from `first_step` to before `end_step`.
__kernel void blur(__global const uchar* src, int src_step, int src_offset,
                   __global uchar* dst, int dst_step, int dst_offset, int rows, int cols,
                   int channels, int radius, __global const REAL* weights, int margin, __global REAL* scratch,
                   long first_step, long end_step)
{
    const int item = get_local_id(0);
    const int items = get_local_size(0);
    const int vectors = (int)(((long)cols * channels + 7) / 8);
    __global REAL* columns = scratch + get_group_id(0) * (8 * (size_t)vectors + 2 * margin) + margin;
    const long first_row = get_group_id(0) * (ulong)rows / get_num_groups(0);
    const long end_row = min((long)((get_group_id(0) + 1) * (ulong)rows / get_num_groups(0)), first_row + end_step);

    for (long y = first_row + first_step; y < end_row; ++y) {
        for (int v = item; v < vectors; v += items) {
#define ROW(y) TO_REALS(((__global const Samples*)(src + src_offset + (size_t)inside(y, rows) * src_step))[v])
            Reals sums = weights[0] * ROW(y);
            for (int distance = 1; distance <= radius; ++distance)
                sums += weights[distance] * ROW(y - distance) + weights[distance] * ROW(y + distance);
            ((__global Reals*)columns)[v] = sums;
        }
        barrier(CLK_GLOBAL_MEM_FENCE);

        for (int i = item; i < 2 * radius; i += items) {
            const long x = i < radius ? -1L - i : (long)cols + i - radius;
            for (int channel = 0; channel < channels; ++channel)
                columns[x * channels + channel] = columns[(long)inside(x, cols) * channels + channel];
        }
        barrier(CLK_GLOBAL_MEM_FENCE);

        for (int v = item; v < vectors; v += items) {
#define COLUMNS(distance) vload8(v, columns + (distance) * channels)
            Reals sums = weights[0] * COLUMNS(0);
            for (int distance = 1; distance <= radius; ++distance)
                sums += weights[distance] * COLUMNS(-distance) + weights[distance] * COLUMNS(distance);
            ((__global Samples*)(dst + dst_offset + (size_t)y * dst_step))[v] = TO_SAMPLES(sums);
        }
        barrier(CLK_GLOBAL_MEM_FENCE);
    }
}

#endif
