// The median of a square of u8 from counts of its values, with the border repeated. A work-item slides down `band` rows.
//
// Build options:
//   SERIAL   for CPUs, where the cost of a pixel does not depend on the size
//   STRIP    for CPUs: the columns of a work-item
//   GROUP    for GPUs: the local size

#define PARAMETERS                                                                                              \
    __global const uchar* src, int src_step, int src_offset, __global uchar* dst, int dst_step, int dst_offset, \
        int rows, int cols, int channels, int size, int band
#define SOURCE_ROW(y) (src + src_offset + (size_t)clamp((long)(y), 0L, rows - 1L) * src_step + channel)
#define SAMPLE(row, x) (row)[clamp((long)(x), 0L, cols - 1L) * channels]

#ifdef SERIAL

// A column has a byte for each value, which counts its samples up to that value. Byte b of word w is for the value
// 64 b + w. No count leaves its byte, so whole words are added.
typedef struct {
    uint16 words[4];
} Column;

#define FOR_WORDS _Pragma("unroll") for (int i = 0; i < 4; ++i)

// The i-th 16 words of a column that holds one sample.
__attribute__((always_inline)) uint16 counts_of(uint sample, int i)
{
    const uint ones = 0x01010101u << (sample / 64 * 8);
    const uint16 words = (uint16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15) + 16 * i;
    return words >= sample % 64 ? (uint16)(ones) : (uint16)(ones << 8);
}

__kernel void median(PARAMETERS)
{
    const uint strips = (cols - 1) / STRIP + 1;
    const uint channel = get_global_id(0) % channels;
    const long left = get_global_id(0) / channels % strips * STRIP;
    const long top = get_global_id(0) / channels / strips * band;
    if (top >= rows)
        return;
    const int radius = size / 2;
    const int width = min((long)STRIP, cols - left);

    Column columns[STRIP + 254];
    for (int x = 0; x < width + size - 1; ++x)
        FOR_WORDS columns[x].words[i] = 0;
    for (int dy = -radius - 1; dy < radius; ++dy) {
        __global const uchar* row = SOURCE_ROW(top + dy);
        for (int x = 0; x < width + size - 1; ++x)
            FOR_WORDS columns[x].words[i] += counts_of(SAMPLE(row, left + x - radius), i);
    }

    for (long y = top; y < min(top + band, (long)rows); ++y) {
        __global const uchar* entering = SOURCE_ROW(y + radius);
        __global const uchar* leaving = SOURCE_ROW(y - radius - 1);
        __global uchar* out = dst + dst_offset + (size_t)y * dst_step + left * channels + channel;
        // The square's counts have 16 bits. They start so high that the top bit is set from the median's value on.
        uint16 even[4];
        uint16 odd[4];
        FOR_WORDS even[i] = odd[i] = (0x7fff - size * size / 2) * 0x10001u;
        for (int x = 0; x < width + size - 1; ++x) {
            const uint added = SAMPLE(entering, left + x - radius);
            const uint removed = SAMPLE(leaving, left + x - radius);
            FOR_WORDS {
                const uint16 words = columns[x].words[i] + counts_of(added, i) - counts_of(removed, i);
                columns[x].words[i] = words;
                even[i] += words & 0x00ff00ffu;
                odd[i] += words >> 8 & 0x00ff00ffu;
            }
            if (x < size - 1)
                continue;
            uint16 reached = 0;
            FOR_WORDS {
                reached += (even[i] >> 15 & 0x10001u) + (odd[i] >> 15 & 0x10001u);
                const uint16 words = columns[x - size + 1].words[i];
                even[i] -= words & 0x00ff00ffu;
                odd[i] -= words >> 8 & 0x00ff00ffu;
            }
            const uint8 eight = reached.lo + reached.hi;
            const uint4 four = eight.lo + eight.hi;
            const uint2 two = four.lo + four.hi;
            out[(x - size + 1) * channels] = 256 - ((two.x + two.y) * 0x10001u >> 16);
        }
    }
}

#else

// A work-item takes one column of samples. Its counts have 16 bits, and all lie in one bank of the local memory.
#define WORD_OF(value) (counts + (value) / 2 * GROUP)
#define COUNT_OF(value) (*WORD_OF(value) >> (value) % 2 * 16 & 0xffff)

// Adds the samples of a row to the counts, or with a `sign` of -1 takes them away. It gives the change of those below
// `pivot`. Nothing waits for an atomic, where a plain sum would wait for the one before.
int count_row(__local uint* counts, __global const uchar* row, int x, int cols, int channels, int radius, int sign, uint pivot)
{
    int below = 0;
#pragma unroll 4
    for (int dx = -radius; dx <= radius; ++dx) {
        const uint sample = row[clamp(x + dx, 0, cols - 1) * channels];
        atomic_add(WORD_OF(sample), (uint)sign << sample % 2 * 16);
        below += sample < pivot ? sign : 0;
    }
    return below;
}

__kernel void median(PARAMETERS)
{
    __local uint all_counts[128 * GROUP];
    __local uint* counts = all_counts + get_local_id(0);
    const size_t samples = (size_t)cols * channels;
    const uint sample = get_global_id(0) % samples;
    const uint channel = sample % channels;
    const int x = sample / channels;
    const long top = get_global_id(0) / samples * band;
    if (top >= rows)
        return;
    const int radius = size / 2;
    const int middle = size * size / 2;

    for (uint value = 0; value < 256; value += 2)
        *WORD_OF(value) = 0;
    uint pivot = SAMPLE(SOURCE_ROW(top), x);
    int below = 0;
    for (int dy = -radius; dy < radius; ++dy)
        below += count_row(counts, SOURCE_ROW(top + dy), x, cols, channels, radius, 1, pivot);
    for (long y = top; y < min(top + band, (long)rows); ++y) {
        below += count_row(counts, SOURCE_ROW(y + radius), x, cols, channels, radius, 1, pivot);
        while (below > middle) {
            --pivot;
            below -= COUNT_OF(pivot);
        }
        for (int count; below + (count = COUNT_OF(pivot)) <= middle; ++pivot)
            below += count;
        dst[dst_offset + (size_t)y * dst_step + sample] = pivot;
        below += count_row(counts, SOURCE_ROW(y - radius), x, cols, channels, radius, -1, pivot);
    }
}

#endif
