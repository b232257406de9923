// Counts samples into bins. Each work-group takes every n-th row and adds to one of several partial
// histograms, which the host sums, so that no 32-bit count overflows and few atomics meet.
//
// Build options:
//   T, T1      a vector of 16 bytes and its element
//   BINS       256 or 65536. One more slot follows them, for NaN and infinities.
//   LOWEST     with one bin a value: the value of bin 0
//   BINNED     instead of LOWEST: bin i holds the samples from edges[i] to below edges[i + 1]
//   REAL       with BINNED: the floating-point type that estimates a bin
//   RANGE      with LOWEST: the kernel `finite_range` is wanted too
//   COPIES     for a large GPU, which has room for a copy of 256 bins in each bank
//   SERIAL     for CPUs: a work-group is one work-item, which owns its partial histogram
//   NO_DATA       the channels of a pixel, if some pixels hold no data. Those are marked in `no_data`, and left out.

#define LANES (int)(sizeof(T) / sizeof(T1))
#define SLOTS (BINS + 1)
#define ROW(y) ((__global const T1*)(src + src_offset + (size_t)(y) * src_step))

#ifdef NO_DATA
#define IMAGE __global const uchar* src, int src_step, int src_offset, int rows, int cols, \
              __global const uchar* no_data, int no_data_step, int no_data_offset
#define IS_VALID(x, y) (no_data[no_data_offset + (size_t)(y) * no_data_step + (x) / NO_DATA] == 0)
#define READS_RUNS false
#else
#define IMAGE __global const uchar* src, int src_step, int src_offset, int rows, int cols
#define IS_VALID(x, y) true
#define READS_RUNS true
#endif

// A work-item's samples. A CPU's compiler takes them in vectors if it sees that they follow each other.
#ifdef SERIAL
#define MOST_ITEMS 1
#define FOR_COLUMNS(x, first) for (size_t x = first; x < (size_t)cols; ++x)
#else
#define MOST_ITEMS 256
#define FOR_COLUMNS(x, first) for (size_t x = first + get_local_id(0); x < (size_t)cols; x += get_local_size(0))
#endif
#define FOR_ROWS(y) for (size_t y = get_group_id(0); y < (size_t)rows; y += get_num_groups(0))

// Each work-group counts the samples above `thresh` in its rows.
__kernel void count_above(IMAGE, T1 thresh, __global uint* counts)
{
    uint above = 0;
    FOR_ROWS(y) {
        FOR_COLUMNS(x, 0)
            above += ROW(y)[x] > thresh && IS_VALID(x, y) ? 1 : 0;
    }
    atomic_add(counts + get_group_id(0), above);
}

#if defined(BINNED) || defined(RANGE)

#ifdef DOUBLE_SUPPORT
#define POWER(exponent) as_double((long)((exponent) + 1023) << 52)
#define BITS long
#define MOST_BITS LONG_MAX
#else
#define POWER(exponent) as_float(((exponent) + 127) << 23)
#define BITS int
#define MOST_BITS INT_MAX
#endif
#define IS_FLOAT ((T1)0.5f != (T1)0)
// Compilers take the extremes of whole numbers in vectors, and not those of floats. So these go by a sample's bits.
#ifdef BINNED
#define BITS_OF JOIN(as_, BITS)
#else
#define REAL float
#define BITS_OF (BITS)
#endif
#define LESSER(a, b) ((a) < (b) ? (a) : (b))
#define GREATER(a, b) ((a) > (b) ? (a) : (b))
#define IS_FINITE(sample) (!IS_FLOAT || (BITS_OF(sample) & MOST_BITS) < JOIN(as_, BITS)((REAL)INFINITY))
// It sorts as the samples do, and is its own inverse.
#define SORTING(bits) ((bits) ^ (IS_FLOAT && (bits) < 0 ? MOST_BITS : 0))

// Joins a value of each work-item in the group, by their sum or else by their minimum. Only the first one gets the result.
long of_group(long own, bool is_sum, __local long* shared)
{
    const uint item = get_local_id(0);
    for (uint distance = MOST_ITEMS / 2; distance > 0; distance /= 2) {
        shared[item] = own;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (item + distance < get_local_size(0) && item < distance)
            own = is_sum ? own + shared[item + distance] : min(own, shared[item + distance]);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    return own;
}

// Each work-group writes the lowest and the highest finite sample that it saw. With none, they keep the order
// in which they are passed: lowest above highest.
__kernel void finite_range(IMAGE, T1 lowest, T1 highest, __global BITS* ranges)
{
    __local long shared[MOST_ITEMS];
    BITS low = SORTING(BITS_OF(lowest));
    BITS high = SORTING(BITS_OF(highest));
    FOR_ROWS(y) {
        FOR_COLUMNS(x, 0) {
            const T1 sample = ROW(y)[x];
            const BITS counts = -(BITS)(IS_FINITE(sample) & IS_VALID(x, y));
            const BITS key = SORTING(BITS_OF(sample)) & counts;
            low = LESSER(low, key | (MOST_BITS & ~counts));
            high = GREATER(high, key | (~MOST_BITS & ~counts));
        }
    }
    low = of_group(low, false, shared);
    high = ~of_group(~high, false, shared);
    if (get_local_id(0) == 0)
        vstore2((VECTOR(BITS, 2))(SORTING(low), SORTING(high)), get_group_id(0), ranges);
}

#endif

#ifdef BINNED

int bin_of(T1 sample, __global const T1* edges)
{
    if (!isfinite((REAL)sample))
        return BINS;
    // The estimate may be off by rounding. The edges decide, as they do on the host.
    const REAL share = ((REAL)sample - (REAL)edges[0]) / ((REAL)edges[BINS] - (REAL)edges[0]);
    int bin = share >= 1 ? BINS - 1 : share > 0 ? (int)(share * BINS) : 0;
    while (bin > 0 && sample < edges[bin])
        --bin;
    while (bin < BINS - 1 && sample >= edges[bin + 1])
        ++bin;
    return bin;
}

// Each work-group writes the counts and the two halves of the sums on both sides of `split`, and the bits of its smallest
// step. SplitSums.h explains them.
__kernel void split_sums(IMAGE, T1 split, int exponent_below, int exponent_above, __global long* sums)
{
    __local long shared[MOST_ITEMS];
    // In two factors, since the whole power can be more than a REAL holds.
    const REAL below_first = POWER(exponent_below / 2), below_second = POWER(exponent_below - exponent_below / 2);
    const REAL above_first = POWER(exponent_above / 2), above_second = POWER(exponent_above - exponent_above / 2);
    long count = 0, upper = 0, lower = 0;
    long count_above = 0, upper_above = 0, lower_above = 0;
    BITS smallest = BITS_OF((REAL)INFINITY);
    FOR_ROWS(y) {
        FOR_COLUMNS(x, 0) {
            const BITS counts = -(BITS)(IS_FINITE(ROW(y)[x]) & IS_VALID(x, y));
            const T1 sample = JOIN(as_, T1)(BITS_OF(ROW(y)[x]) & counts);
            const long above = sample > split ? counts : 0;
            const REAL scaled = sample > split ? sample * above_first * above_second : sample * below_first * below_second;
            const long whole = IS_FLOAT ? (long)scaled : (long)sample;
            count -= counts;
            upper += whole >> 31;
            lower += whole & 0x7fffffff;
            count_above -= above;
            upper_above += whole >> 31 & above;
            lower_above += whole & 0x7fffffff & above;
        }
        FOR_COLUMNS(x, 1) {
            const BITS step = BITS_OF((REAL)ROW(y)[x] - (REAL)ROW(y)[x - 1]) & MOST_BITS;
            smallest = LESSER(smallest, step | (MOST_BITS & -(BITS)((step == 0) | !IS_VALID(x, y) | !IS_VALID(x - 1, y))));
        }
    }
    const long own[7] = {count - count_above, count_above, upper - upper_above, upper_above, lower - lower_above, lower_above, smallest};
    for (int i = 0; i < 7; ++i) {
        const long all = of_group(own[i], i < 6, shared);
        if (get_local_id(0) == 0)
            sums[7 * get_group_id(0) + i] = all;
    }
}
#else
#define bin_of(sample, edges) ((int)(sample) - (LOWEST))
#endif

#ifdef SERIAL

// On a flat image each increment would wait for the one before it, so neighbours count in different copies.
#define COPIES (BINS == 256 ? 8 : 4)

// Whether 32 samples are all the same. Noise usually fails the first test, which costs next to nothing.
bool is_uniform(__global const T1* samples)
{
    return samples[0] == samples[31] && all((vload16(0, samples) == samples[0]) & (vload16(1, samples) == samples[0]));
}

// Counts 32 samples.
__attribute__((always_inline)) void count_run(__global const T1* samples, __global const T1* edges, __global uint* counts)
{
    if (is_uniform(samples)) {
        counts[bin_of(samples[0], edges)] += 32;
        return;
    }
#ifdef BINNED
    // The estimates come in vectors, and nearly all of them are right.
    int estimates[32];
    const REAL scale = BINS / ((REAL)edges[BINS] - (REAL)edges[0]);
    for (int i = 0; i < 32; ++i) {
        const REAL place = ((REAL)samples[i] - (REAL)edges[0]) * scale;
        estimates[i] = (int)(place > 0 ? LESSER(place, BINS - 1) : 0);
    }
#define BIN_AT(i) (samples[i] >= edges[estimates[i]] && samples[i] < edges[estimates[i] + 1] ? estimates[i] : bin_of(samples[i], edges))
#else
#define BIN_AT(i) bin_of(samples[i], edges)
#endif
#pragma unroll
    for (int i = 0; i < 32; ++i)
        ++counts[i % COPIES * SLOTS + (size_t)BIN_AT(i)];
}

__kernel void histogram(IMAGE, __global const T1* edges, __global uint* restrict partials, int partial_count)
{
    __global uint* counts = partials + get_group_id(0) * COPIES * SLOTS;
    FOR_ROWS(y) {
        __global const T1* row = ROW(y);
        for (size_t x = 0; x < (size_t)cols; x += 32) {
            const size_t end = min(x + 32, (size_t)cols);
            uint valid = end - x;
#ifdef NO_DATA
            if (valid == 32) {
                valid = 0;
                for (size_t i = 0; i < 32; ++i)
                    valid += IS_VALID(x + i, y);
            }
#endif
            if (valid == 32)
                count_run(row + x, edges, counts);
            for (size_t at = x; valid % 32 != 0 && at < end; ++at)
                counts[bin_of(row[at], edges)] += IS_VALID(at, y);
        }
    }
}

#else

// Local memory holds a window of bins, in several copies where they fit. For 16-bit data the window lies around
// the group's first sample, which catches the flat images that would make global atomics queue.
#ifndef COPIES
#define COPIES (BINS == 256 ? 16 : 1)
#endif
#define WINDOW (BINS == 256 ? SLOTS : 4096)

void count(int bin, int window_start, __local uint* near, __global uint* far)
{
    if (BINS == 256 || (uint)(bin - window_start) < WINDOW)
        atomic_inc(near + (bin - window_start) * COPIES);
    else
        atomic_inc(far + bin);
}

__kernel void histogram(IMAGE, __global const T1* edges, __global uint* partials, int partial_count)
{
    __local uint window[WINDOW * COPIES];
    const int item = get_local_id(0);
    const int items = get_local_size(0);
    __local uint* near = window + item % COPIES;
    __global uint* far = partials + get_group_id(0) % partial_count * SLOTS;
    const int start =
        BINS == 256 ? 0 : clamp(bin_of(ROW(get_group_id(0) % rows)[0], edges) - WINDOW / 2, 0, SLOTS - WINDOW);
    for (int i = item; i < WINDOW * COPIES; i += items)
        window[i] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    // A view can start and end between two aligned vectors. Those samples are read one by one.
    const int head = !READS_RUNS ? cols : min(cols, (LANES - src_offset / (int)sizeof(T1) % LANES) % LANES);
    const int vectors = (cols - head) / LANES;
    const int loose = cols - vectors * LANES;
    FOR_ROWS(y) {
        for (int x = item; x < vectors; x += items) {
            const union { T vector; T1 samples[LANES]; } loaded = {((__global const T*)(ROW(y) + head))[x]};
#pragma unroll
            for (int lane = 0; lane < LANES; ++lane)
                count(bin_of(loaded.samples[lane], edges), start, near, far);
        }
        for (int i = item; i < loose; i += items) {
            if (IS_VALID(i, y))
                count(bin_of(ROW(y)[i < head ? i : i + vectors * LANES], edges), start, near, far);
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int bin = item; bin < WINDOW; bin += items) {
        uint sum = 0;
        for (int copy = 0; copy < COPIES; ++copy)
            sum += window[bin * COPIES + (copy + item) % COPIES];
        if (sum != 0)
            atomic_add(far + start + bin, sum);
    }
}

#endif
