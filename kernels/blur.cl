// A Gaussian blur. A work-group takes a band of rows. For each row it sums down the columns into its own part of
// `scratch`, reflects that into the margins, and then sums along it. A work-item handles whole vectors,
// which the padding of the rows allows. With TILES it works as tiles.cl says, which goes in front of it.
//
// Build options:
//   T1       the sample type
//   REAL     float, or double for s32 and f64
//   REFLECT  for border.cl
//   FLOATS   defined for f32 and f64, whose sums are not rounded
//   SERIAL   for CPUs: a work-group is one work-item
//   BYTES    defined for u8, whose sums need no saturation

// One sum would keep a CPU waiting for each addition, so it works on a run of vectors.
#ifdef SERIAL
#define LANES 16
#define RUN 4
#else
#define LANES 8
#define RUN 1
#endif

typedef VECTOR(T1, LANES) Samples;
typedef VECTOR(REAL, LANES) Reals;

#define TO_REALS CONVERT_TO(REAL, LANES)
#if defined(FLOATS)
#define TO_SAMPLES(sums) (sums)
#elif defined(BYTES)
#define TO_SAMPLES(sums) CONVERT_TO(T1, LANES)(CONVERT_TO(int, LANES)((sums) + 0.5f))
#else
#define TO_SAMPLES(sums) JOIN(CONVERT_TO(T1, LANES), _sat)(floor((sums) + 0.5f))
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

// Two huge floats would overflow if they were added first.
#define PAIR(weight, a, b) ((weight) * (a) + (weight) * (b))

// A row's last vector fills up its run.
#define FOR_RUN _Pragma("unroll") for (int k = 0; k < RUN; ++k)
#define VECTOR_K min(first + k, vectors - 1)

// `weights` run from the centre outwards. `margin` counts samples, and is a multiple of LANES that holds the radius.
// A launch takes the rows of each band from `first_step` to before `end_step`.
__kernel void blur(__global const uchar* src, int src_step, int src_offset,
                   __global uchar* dst, int dst_step, int dst_offset, int rows, int cols,
                   int channels, int radius, __global const REAL* weights, int margin, __global REAL* scratch,
                   long first_step, long end_step)
{
    const int item = get_local_id(0);
    const int items = get_local_size(0);
    const int vectors = (int)(((long)cols * channels + LANES - 1) / LANES);
    __global REAL* columns = scratch + get_group_id(0) * (LANES * (size_t)vectors + 2 * margin) + margin;
    const long first_row = get_group_id(0) * (ulong)rows / get_num_groups(0);
    const long end_row = min((long)((get_group_id(0) + 1) * (ulong)rows / get_num_groups(0)), first_row + end_step);

    for (long y = first_row + first_step; y < end_row; ++y) {
#define LINE(y) ((__global const Samples*)(src + src_offset + (size_t)inside(y, rows) * src_step))
        for (int first = item * RUN; first < vectors; first += items * RUN) {
            Reals sums[RUN];
            FOR_RUN sums[k] = weights[0] * TO_REALS(LINE(y)[VECTOR_K]);
            for (int distance = 1; distance <= radius; ++distance) {
                const REAL weight = weights[distance];
                __global const Samples* above = LINE(y - distance);
                __global const Samples* below = LINE(y + distance);
                FOR_RUN sums[k] += PAIR(weight, TO_REALS(above[VECTOR_K]), TO_REALS(below[VECTOR_K]));
            }
            FOR_RUN ((__global Reals*)columns)[VECTOR_K] = sums[k];
        }
        barrier(CLK_GLOBAL_MEM_FENCE);

        for (int i = item; i < 2 * radius; i += items) {
            const long x = i < radius ? -1L - i : (long)cols + i - radius;
            for (int channel = 0; channel < channels; ++channel)
                columns[x * channels + channel] = columns[(long)inside(x, cols) * channels + channel];
        }
        barrier(CLK_GLOBAL_MEM_FENCE);

#define NEAR(distance) LOAD_AT(REAL, LANES, columns + (size_t)VECTOR_K * LANES + (distance) * channels)
        for (int first = item * RUN; first < vectors; first += items * RUN) {
            Reals sums[RUN];
            FOR_RUN sums[k] = weights[0] * NEAR(0);
            for (int distance = 1; distance <= radius; ++distance) {
                const REAL weight = weights[distance];
                FOR_RUN sums[k] += PAIR(weight, NEAR(-distance), NEAR(distance));
            }
            FOR_RUN ((__global Samples*)(dst + dst_offset + (size_t)y * dst_step))[VECTOR_K] = TO_SAMPLES(sums[k]);
        }
        barrier(CLK_GLOBAL_MEM_FENCE);
    }
}

#endif
