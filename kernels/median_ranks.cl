// The median of a square at any depth, with the border repeated. A work-group sorts one channel of a tile once. A
// work-item then slides the square down a column, counts its samples below the last median, and walks along the sorted
// tile to the new one.
//
// Build options:
//   T1       the sample type, or for floats the integer type of their size
//   KEY      int, or long for f64
//   FLOATS   defined for f32 and f64, which are sorted as in median.cl
//   SIDE     of a tile with its margins: 32 or 64

#define COUNT (SIDE * SIDE)

KEY key_of(T1 sample)
{
#ifdef FLOATS
    return sample < 0 ? sample ^ (KEY)(~0UL >> (65 - 8 * sizeof(KEY))) : sample;
#else
    return sample;
#endif
}

// A bitonic sort, which moves each key's place along with it.
void sort(__local KEY* keys, __local ushort* places)
{
    for (uint run = 2; run <= COUNT; run *= 2) {
        for (uint leap = run / 2; leap > 0; leap /= 2) {
            barrier(CLK_LOCAL_MEM_FENCE);
            for (uint pair = get_local_id(0); pair < COUNT / 2; pair += get_local_size(0)) {
                const uint first = 2 * pair - (pair & (leap - 1));
                const KEY one = keys[first];
                const KEY other = keys[first + leap];
                // A branch here would be mispredicted half of the time.
                const uint swap = (one > other) == ((first & run) == 0) ? leap : 0;
                const ushort place = places[first];
                const ushort other_place = places[first + leap];
                keys[first + swap] = one;
                keys[first + leap - swap] = other;
                places[first + swap] = place;
                places[first + leap - swap] = other_place;
            }
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

int count_below(__local const KEY* ranks, int size, int pivot)
{
    int below = 0;
    for (int i = 0; i < size; ++i)
        below += ranks[i] < pivot;
    return below;
}

__kernel void median(__global const uchar* src, int src_step, int src_offset, __global uchar* dst, int dst_step,
                     int dst_offset, int rows, int cols, int channels, int size)
{
    __local KEY keys[COUNT];
    __local ushort places[COUNT];
    const int inner = SIDE - size + 1;
    const size_t group = get_global_id(0) / get_local_size(0);
    const uint across = (cols - 1) / inner + 1;
    const uint channel = group % channels;
    const long left = group / channels % across * inner;
    const long top = group / channels / across * inner;
#define SAMPLE_AT(place)                                                                                           \
    ((__global const T1*)(src + src_offset + clamp(top + (place) / SIDE - size / 2, 0L, rows - 1L) * src_step))    \
        [clamp(left + (place) % SIDE - size / 2, 0L, cols - 1L) * channels + channel]

    for (int place = get_local_id(0); place < COUNT; place += get_local_size(0)) {
        keys[place] = key_of(SAMPLE_AT(place));
        places[place] = place;
    }
    sort(keys, places);
    __local KEY* ranks = keys;
    for (int rank = get_local_id(0); rank < COUNT; rank += get_local_size(0))
        ranks[places[rank]] = rank;
    barrier(CLK_LOCAL_MEM_FENCE);

    const int middle = size * size / 2;
    for (int x = get_local_id(0); x < min((long)inner, cols - left); x += get_local_size(0)) {
        int pivot = ranks[size / 2 * (SIDE + 1) + x];
        int below = 0;
        for (int y = 0; y < size - 1; ++y)
            below += count_below(ranks + y * SIDE + x, size, pivot);
        for (int y = 0; y < min((long)inner, rows - top); ++y) {
#define IS_INSIDE(rank) (((uint)(places[rank] % SIDE - x) < (uint)size) & ((uint)(places[rank] / SIDE - y) < (uint)size))
            below += count_below(ranks + (y + size - 1) * SIDE + x, size, pivot);
            while (below > middle) {
                --pivot;
                below -= IS_INSIDE(pivot);
            }
            for (int count; below + (count = IS_INSIDE(pivot)) <= middle; ++pivot)
                below += count;
            ((__global T1*)(dst + dst_offset + (top + y) * dst_step))[(left + x) * channels + channel] = SAMPLE_AT(places[pivot]);
            below -= count_below(ranks + y * SIDE + x, size, pivot);
        }
    }
}
