// Chooses Otsu's thresh from the partial histograms of histogram.cl, by the rule that engine/ops/automatic/Otsu.h states.
// It runs as one work-group, whose size is a power of two up to 256. There must be fewer than 2^32 samples.
//
// Build options:
//   BINS     256 or 65536, with one bin a value
//   LOWEST   the value of bin 0

typedef struct {
    // The difference has up to 78 bits.
    ulong low;
    ulong high;
    ulong product;
    // The score as a float, which decides all but the close cases.
    float estimate;
    int bin;
} Split;

Split split_after(int bin, ulong count, ulong sum, ulong all_count, ulong all_sum)
{
    const ulong low = all_sum * count - sum * all_count;
    const ulong high = mul_hi(all_sum, count) - mul_hi(sum, all_count) - (all_sum * count < sum * all_count ? 1 : 0);
    const ulong product = count * (all_count - count);
    const float difference = (float)high * 0x1p64f + (float)low;
    const Split split = {low, high, product, product != 0 ? difference / (float)product * difference : 0, bin};
    return split;
}

// Numbers of 256 bits, with the lowest 64 first.
typedef struct {
    ulong limbs[4];
} Wide;

Wide times_difference(Wide factor, Split split)
{
    Wide result = {{0, 0, 0, 0}};
    for (int shift = 0; shift < 2; ++shift) {
        const ulong digit = shift == 0 ? split.low : split.high;
        ulong carry = 0;
        for (int i = 0; i + shift < 4; ++i) {
            const ulong part = factor.limbs[i] * digit + carry;
            carry = mul_hi(factor.limbs[i], digit) + (part < carry ? 1 : 0);
            result.limbs[i + shift] += part;
            carry += result.limbs[i + shift] < part ? 1 : 0;
        }
    }
    return result;
}

// The score of `split`, times the products of both.
Wide scaled_score(Split split, Split other)
{
    const Wide product = {{other.product, 0, 0, 0}};
    return times_difference(times_difference(product, split), split);
}

bool is_better(Split split, Split other)
{
    if (fabs(split.estimate - other.estimate) > 1e-4f * fmax(split.estimate, other.estimate))
        return split.estimate > other.estimate;
    const Wide own = scaled_score(split, other);
    const Wide others = scaled_score(other, split);
    bool is_higher = false;
    for (int i = 0; i < 4; ++i)
        is_higher = own.limbs[i] != others.limbs[i] ? own.limbs[i] > others.limbs[i] : is_higher;
    return is_higher;
}

// `found` gets the thresh, and then the count of each bin. The partial histograms are cleared for the next image.
// With one occupied bin the thresh is its value, and with none it is 0.
__kernel void otsu(__global uint* partials, int partial_count, __global uint* found)
{
    __local ulong counts[256];
    __local ulong sums[256];
    __local Split bests[256];
    const int item = get_local_id(0);
    const int items = get_local_size(0);
    __global uint* histogram = found + 1;
    for (int bin = item; bin < BINS; bin += items) {
        uint count = 0;
        for (int partial = 0; partial < partial_count; ++partial) {
            count += partials[partial * (BINS + 1) + bin];
            partials[partial * (BINS + 1) + bin] = 0;
        }
        histogram[bin] = count;
    }
    barrier(CLK_GLOBAL_MEM_FENCE);

    // From here on each work-item has a stretch of bins. It first needs the samples up to its end, and those of all.
    const int first = item * (BINS / items);
    const int end = first + BINS / items;
    ulong own_count = 0;
    ulong own_sum = 0;
    for (int bin = first; bin < end; ++bin) {
        own_count += histogram[bin];
        own_sum += (ulong)histogram[bin] * bin;
    }
    ulong count = counts[item] = own_count;
    ulong sum = sums[item] = own_sum;
    for (int distance = 1; distance < items; distance *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        count += item >= distance ? counts[item - distance] : 0;
        sum += item >= distance ? sums[item - distance] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        counts[item] = count;
        sums[item] = sum;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    count -= own_count;
    sum -= own_sum;
    Split best = {0, 0, 0, -1, -(LOWEST)};
    for (int bin = first; bin < end; ++bin) {
        if (histogram[bin] == 0)
            continue;
        count += histogram[bin];
        sum += (ulong)histogram[bin] * bin;
        const Split split = split_after(bin, count, sum, counts[items - 1], sums[items - 1]);
        if (is_better(split, best))
            best = split;
    }
    bests[item] = best;
    for (int distance = 1; distance < items; distance *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (item % (2 * distance) == 0 && is_better(bests[item + distance], bests[item]))
            bests[item] = bests[item + distance];
    }
    if (item == 0)
        found[0] = as_uint(bests[0].bin + (LOWEST));
}
