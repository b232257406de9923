// The median of a square, with the border repeated. A work-item makes RUN vectors in each of ROWS rows. It sorts
// each row of the square once for all the results that need it, and merges the rows that two results share.
//
// Build options:
//   T1         the sample type, or for floats the integer type of their size
//   KEY        the type in which samples are compared
//   FLOATS     defined for f32 and f64, which are sorted by their bits. A NaN lies beyond the infinity of its sign.
//   SIZE       3 or 5
//   CHANNELS   interleaved channels
//   LANES      the samples in a vector. Only Clang has 32, which fill a CPU's register with bytes.
//   ROWS       the rows for each work-item, an even number
//   RUN        the vectors along a row for each work-item
//   ALIGNED    defined where neighbours are best taken from aligned vectors

#define RADIUS (SIZE / 2)
#define REACH (RADIUS * CHANNELS)
#if LANES == 32
typedef T1 VECTOR(T1, 32) __attribute__((ext_vector_type(32)));
#define AS(type, values) (values)
#undef min
#undef max
#define min(a, b) ((a) < (b) ? (a) : (b))
#define max(a, b) ((a) > (b) ? (a) : (b))
#else
#define AS(type, values) CONVERT_TO(type, LANES)(values)
#endif
typedef VECTOR(T1, LANES) Samples;
typedef VECTOR(KEY, LANES) Keys;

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

// Batcher's merge of the two sorted halves of `keys`, each of at most 16. It is laid out as if each half were padded to
// 16 keys, at its outer end. The compiler drops what no result needs.
#define MERGE(keys, length)                                                                      \
    _Pragma("unroll") for (int level = 0; level < 5; ++level) {                                  \
        _Pragma("unroll") for (int i = 0; i < 2 * (length); ++i) {                               \
            const int leap = 16 >> level;                                                        \
            if (i + leap < 2 * (length) && (level == 0 || ((i + 16 - (length)) & leap) != 0))    \
                SORT_TWO(keys[i], keys[(i + leap) % (2 * (length))])                             \
        }                                                                                        \
    }

#define FOR_EACH(i, count) _Pragma("unroll") for (int i = 0; i < (count); ++i)

Samples load_repeating(__global const T1* row, long first, long samples)
{
    union { Samples vector; T1 lanes[LANES]; } found;
    for (int lane = 0; lane < LANES; ++lane) {
        const long at = first + lane;
        found.lanes[lane] = row[at < 0 ? (at + REACH) % CHANNELS : at < samples ? at : samples - CHANNELS + (at - samples) % CHANNELS];
    }
    return found.vector;
}

// The sorted keys of one row of the square around each sample from `x`.
__attribute__((always_inline))
void load_sorted(Keys* keys, __global const uchar* src, int src_step, int rows, int samples, long x, int y, bool is_inner)
{
    __global const T1* row = (__global const T1*)(src + (size_t)clamp(y, 0, rows - 1) * src_step);
    Samples found[SIZE];
    if (is_inner) {
#ifdef ALIGNED
        __global const Samples* centre = (__global const Samples*)(row + x);
        const union { Samples vectors[3]; T1 lanes[3 * LANES]; } near = {{centre[-1], centre[0], centre[1]}};
#define NEIGHBOURS(distance) JOIN(vload, LANES)(0, near.lanes + LANES + (distance))
#else
#define NEIGHBOURS(distance) LOAD_AT(T1, LANES, row + x + (distance))
#endif
        FOR_EACH(i, SIZE) found[i] = NEIGHBOURS((i - RADIUS) * CHANNELS);
    } else {
        FOR_EACH(i, SIZE) found[i] = load_repeating(row, x + (i - RADIUS) * CHANNELS, samples);
    }
    FOR_EACH(i, SIZE) keys[i] = IN_ORDER(AS(KEY, found[i]));
#define ORDER(i, j) SORT_TWO(keys[i], keys[j])
#if SIZE == 3
    ORDER(0, 1) ORDER(1, 2) ORDER(0, 1)
#else
    ORDER(0, 1) ORDER(3, 4) ORDER(2, 4) ORDER(2, 3) ORDER(0, 3) ORDER(0, 2) ORDER(1, 4) ORDER(1, 3) ORDER(1, 2)
#endif
}

// Of the sorted keys of all other rows, only the SIZE + 1 in the middle can be the median. With the last row's, it is
// the lowest of the pairs' higher keys, where one list is taken upwards and the other downwards.
__attribute__((always_inline))
Samples median_of(const Keys* middle, const Keys* row)
{
    Keys found = middle[SIZE];
    FOR_EACH(i, SIZE) found = min(found, max(middle[i], row[SIZE - 1 - i]));
    return AS(T1, IN_ORDER(found));
}

// Makes the vector at `x` in each of the rows from `top`, two rows at a time.
__attribute__((always_inline))
void median_down(__global const uchar* src, int src_step, __global uchar* dst, int dst_step, int rows, int samples,
                 long x, int top, bool is_inner)
{
#define ROW_AT(keys, y) load_sorted(keys, src, src_step, rows, samples, x, y, is_inner)
#define RESULT(y) *(__global Samples*)((__global T1*)(dst + (size_t)(y) * dst_step) + x)
    // The first result's top row, and the shared rows that follow it.
    Keys above[SIZE];
    Keys shared[SIZE * (SIZE - 1)];
    Keys newest[2 * SIZE];
    ROW_AT(above, top - RADIUS);
#if SIZE == 5
    Keys next_above[SIZE];
    ROW_AT(shared, top - 1);
    ROW_AT(next_above, top);
    FOR_EACH(i, SIZE) shared[SIZE + i] = next_above[i];
    MERGE(shared, SIZE)
#endif
    ROW_AT(newest, top + RADIUS - 1);
    for (int done = 0; done < ROWS && top + done < rows; done += 2) {
        const int y = top + done;
        Keys second[SIZE];
        ROW_AT(second, y + RADIUS);
        FOR_EACH(i, SIZE) newest[SIZE + i] = second[i];
        MERGE(newest, SIZE)
        FOR_EACH(i, 2 * SIZE) shared[SIZE * (SIZE - 3) + i] = newest[i];
#if SIZE == 5
        MERGE(shared, 2 * SIZE)
#endif
        const Keys* middle = shared + SIZE * SIZE / 2 - SIZE;
        RESULT(y) = median_of(middle, above);
        Keys below[SIZE];
        ROW_AT(below, y + RADIUS + 1);
        if (y + 1 < rows)
            RESULT(y + 1) = median_of(middle, below);

#if SIZE == 5
        FOR_EACH(i, 2 * SIZE) shared[i] = newest[i];
        FOR_EACH(i, SIZE) above[i] = next_above[i];
        FOR_EACH(i, SIZE) next_above[i] = second[i];
#else
        FOR_EACH(i, SIZE) above[i] = second[i];
#endif
        FOR_EACH(i, SIZE) newest[i] = below[i];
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
#define MEDIAN_DOWN(x, is_inner) median_down(src + src_offset, src_step, dst + dst_offset, dst_step, rows, samples, x, top, is_inner)
    for (long x = left; x < left + RUN * LANES && x < samples; x += LANES) {
        if (x >= REACH && x + LANES + REACH <= samples)
            MEDIAN_DOWN(x, true);
        else
            MEDIAN_DOWN(x, false);
    }
}
