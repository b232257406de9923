// Counts samples into bins. Each work-group takes every n-th row and adds to one of several partial
// histograms, which the host sums, so that no 32-bit count overflows and few atomics meet.
//
// Build options:
//   T, T1      a vector of 16 bytes and its element
//   BINS       256 or 65536. One more slot follows them, for NaN and infinities.
//   LOWEST     with one bin a value: the value of bin 0
//   BINNED     instead of LOWEST: bin i holds the samples from edges[i] to below edges[i + 1]
//   REAL       with BINNED: the floating-point type that estimates a bin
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

// Each work-group counts the samples above `thresh` in its rows.
__kernel void count_above(IMAGE, T1 thresh, __global uint* counts)
{
    uint above = 0;
    for (size_t y = get_group_id(0); y < (size_t)rows; y += get_num_groups(0)) {
        for (size_t x = get_local_id(0); x < (size_t)cols; x += get_local_size(0))
            above += ROW(y)[x] > thresh && IS_VALID(x, y) ? 1 : 0;
    }
    atomic_add(counts + get_group_id(0), above);
}

#ifdef BINNED

#ifdef DOUBLE_SUPPORT
#define POWER(exponent) as_double((long)((exponent) + 1023) << 52)
#else
#define POWER(exponent) as_float(((exponent) + 127) << 23)
#endif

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

// Each work-item writes the lowest and the highest finite sample that it saw. With none, they keep the order
// in which they are passed: lowest above highest.
__kernel void finite_range(IMAGE, T1 lowest, T1 highest, __global T1* ranges)
{
    for (size_t y = get_group_id(0); y < (size_t)rows; y += get_num_groups(0)) {
        for (size_t x = get_local_id(0); x < (size_t)cols; x += get_local_size(0)) {
            const T1 sample = ROW(y)[x];
            const bool counts = isfinite((REAL)sample) && IS_VALID(x, y);
            lowest = sample < lowest && counts ? sample : lowest;
            highest = sample > highest && counts ? sample : highest;
        }
    }
    ranges[2 * get_global_id(0)] = lowest;
    ranges[2 * get_global_id(0) + 1] = highest;
}

// Each work-item writes the counts and the two halves of the sums on both sides of `split`, and its smallest step.
// SplitSums.h explains them.
__kernel void split_sums(IMAGE, T1 split, int exponent_below, int exponent_above, __global long* sums, __global T1* steps)
{
    const bool is_float = (T1)0.5f != (T1)0;
    long count = 0, upper = 0, lower = 0;
    long count_above = 0, upper_above = 0, lower_above = 0;
    REAL smallest = INFINITY;
    for (size_t y = get_group_id(0); y < (size_t)rows; y += get_num_groups(0)) {
        for (size_t x = get_local_id(0); x < (size_t)cols; x += get_local_size(0)) {
            const T1 sample = ROW(y)[x];
            if (!(isfinite((REAL)sample) && IS_VALID(x, y)))
                continue;
            const long above = sample > split ? -1 : 0;
            // In two factors, since the whole power can be more than a REAL holds.
            const int exponent = above ? exponent_above : exponent_below;
            const long whole = is_float ? (long)(sample * POWER(exponent / 2) * POWER(exponent - exponent / 2)) : (long)sample;
            count += 1;
            upper += whole >> 31;
            lower += whole & 0x7fffffff;
            count_above -= above;
            upper_above += whole >> 31 & above;
            lower_above += whole & 0x7fffffff & above;
            const REAL step = fabs((REAL)sample - (REAL)ROW(y)[x > 0 ? x - 1 : 0]);
            smallest = step > 0 && step < smallest && IS_VALID(x > 0 ? x - 1 : 0, y) ? step : smallest;
        }
    }
    __global long* own = sums + 6 * get_global_id(0);
    own[0] = count - count_above;
    own[1] = count_above;
    own[2] = upper - upper_above;
    own[3] = upper_above;
    own[4] = lower - lower_above;
    own[5] = lower_above;
    if (is_float)
        steps[get_global_id(0)] = (T1)smallest;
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

__kernel void histogram(IMAGE, __global const T1* edges, __global uint* restrict partials, int partial_count)
{
    __global uint* counts = partials + get_group_id(0) * COPIES * SLOTS;
    for (size_t y = get_group_id(0); y < (size_t)rows; y += get_num_groups(0)) {
        __global const T1* row = ROW(y);
        size_t x = 0;
        for (; READS_RUNS && x + 32 <= (size_t)cols; x += 32) {
            if (is_uniform(row + x)) {
                counts[bin_of(row[x], edges)] += 32;
                continue;
            }
#pragma unroll
            for (int i = 0; i < 32; ++i)
                ++counts[i % COPIES * SLOTS + (size_t)bin_of(row[x + i], edges)];
        }
        for (; x < (size_t)cols; ++x)
            counts[bin_of(row[x], edges)] += IS_VALID(x, y);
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
    for (size_t y = get_group_id(0); y < (size_t)rows; y += get_num_groups(0)) {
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
