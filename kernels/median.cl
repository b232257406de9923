// The median of a square, with the border repeated. A work-item makes RUN vectors in each of ROWS rows, and sorts
// each row of the square once for all the results that need it.
//
// Build options:
//   T1         the sample type, or for floats the integer type of their size
//   KEY        the type in which samples are compared
//   FLOATS     defined for f32 and f64, which are sorted by their bits. A NaN lies beyond the infinity of its sign.
//   SIZE       3 or 5
//   CHANNELS   interleaved channels
//   LANES      the samples in a vector
//   ROWS       the rows for each work-item
//   RUN        the vectors along a row for each work-item
//   ALIGNED    defined where neighbours are best taken from aligned vectors

#define RADIUS (SIZE / 2)
#define REACH (RADIUS * CHANNELS)
typedef VECTOR(T1, LANES) Samples;
typedef VECTOR(KEY, LANES) Keys;
#define LOAD JOIN(vload, LANES)

// It is its own inverse.
#ifdef FLOATS
#define IN_ORDER(keys) ((keys) ^ ((keys) >> (8 * (int)sizeof(KEY) - 1) & (KEY)(~0UL >> (65 - 8 * sizeof(KEY)))))
#else
#define IN_ORDER(keys) (keys)
#endif

#define SORT_TWO(low, high)               \
    {                                     \
        const Keys less = min(low, high); \
        high = max(low, high);            \
        low = less;                       \
    }

// Moves the `passes` highest of `count` keys to their end, in order. The compiler drops what no result needs.
#define BUBBLE(keys, count, passes)                                   \
    _Pragma("unroll") for (int pass = 0; pass < (passes); ++pass) {   \
        _Pragma("unroll") for (int i = 0; i < (count) - 1; ++i) {     \
            if (i < (count) - 1 - pass)                               \
                SORT_TWO(keys[i], keys[i + 1])                        \
        }                                                             \
    }

Samples load_repeating(__global const T1* row, long first, long samples)
{
    T1 lanes[LANES];
    for (int lane = 0; lane < LANES; ++lane) {
        const long at = first + lane;
        lanes[lane] = row[at < 0 ? (at + REACH) % CHANNELS : at < samples ? at : samples - CHANNELS + (at - samples) % CHANNELS];
    }
    return LOAD(0, lanes);
}

// Makes the vector at `x` in each of the rows from `top`.
__attribute__((always_inline))
void median_down(__global const uchar* src, int src_step, __global uchar* dst, int dst_step, int rows, int samples,
                 long x, long top)
{
    const bool is_inner = x >= REACH && x + LANES + REACH <= samples;
    Keys square[SIZE][SIZE];
#if RUN > 1
#pragma unroll
#endif
    for (int step = 0; step < ROWS + SIZE - 1; ++step) {
        __global const T1* row = (__global const T1*)(src + (size_t)clamp((int)top + step - RADIUS, 0, rows - 1) * src_step);
        Samples found[SIZE];
        if (is_inner) {
#ifdef ALIGNED
            __global const Samples* centre = (__global const Samples*)(row + x);
            const union { Samples vectors[3]; T1 lanes[3 * LANES]; } near = {{centre[-1], centre[0], centre[1]}};
#define NEIGHBOURS(distance) LOAD(0, near.lanes + LANES + (distance))
#else
#define NEIGHBOURS(distance) LOAD_AT(T1, LANES, row + x + (distance))
#endif
#pragma unroll
            for (int i = 0; i < SIZE; ++i)
                found[i] = NEIGHBOURS((i - RADIUS) * CHANNELS);
        } else {
#pragma unroll
            for (int i = 0; i < SIZE; ++i)
                found[i] = load_repeating(row, x + (i - RADIUS) * CHANNELS, samples);
        }
#pragma unroll
        for (int i = 0; i < SIZE; ++i) {
#pragma unroll
            for (int older = 0; older < SIZE - 1; ++older)
                square[older][i] = square[older + 1][i];
            square[SIZE - 1][i] = IN_ORDER(CONVERT_TO(KEY, LANES)(found[i]));
        }
        BUBBLE(square[SIZE - 1], SIZE, SIZE - 1)
        const long y = top + step - (SIZE - 1);
        if (step < SIZE - 1 || y >= rows)
            continue;

        // With the columns sorted too, only keys near one diagonal can be the median, and it is theirs.
#define CANDIDATES (SIZE == 3 ? 3 : 13)
        Keys candidates[CANDIDATES];
        int count = 0;
#pragma unroll
        for (int across = 0; across < SIZE; ++across) {
            Keys column[SIZE];
#pragma unroll
            for (int down = 0; down < SIZE; ++down)
                column[down] = square[down][across];
            BUBBLE(column, SIZE, SIZE - 1)
#pragma unroll
            for (int down = 0; down < SIZE; ++down) {
                if (2 * (across + 1) * (down + 1) <= SIZE * SIZE + 1 && 2 * (SIZE - across) * (SIZE - down) <= SIZE * SIZE + 1)
                    candidates[count++] = column[down];
            }
        }
        BUBBLE(candidates, CANDIDATES, CANDIDATES / 2 + 1)
        *(__global Samples*)((__global T1*)(dst + (size_t)y * dst_step) + x) =
            CONVERT_TO(T1, LANES)(IN_ORDER(candidates[CANDIDATES / 2]));
    }
}

__kernel void median(__global const uchar* src, int src_step, int src_offset, __global uchar* dst, int dst_step,
                     int dst_offset, int rows, int samples)
{
    const uint runs = (samples - 1) / (RUN * LANES) + 1;
    const uint band = (uint)get_global_id(0) / runs;
    const long left = ((uint)get_global_id(0) - band * runs) * (RUN * LANES);
    const long top = (long)band * ROWS;
    if (top >= rows)
        return;
    for (int v = 0; v < RUN && (v == 0 || left + v * LANES < samples); ++v)
        median_down(src + src_offset, src_step, dst + dst_offset, dst_step, rows, samples, left + v * LANES, top);
}
