// Gives each no-data pixel the nearest valid pixel of its row. mask.cl goes in front of it.
//
// Build options:
//   T1         a type of the samples' size
//   CHANNELS   interleaved channels

// The columns of the first and the last set bit of a row's word.
#define FIRST(bits, word) (32 * (word) + 31 - (int)clz((bits) & -(bits)))
#define LAST(bits, word) (32 * (word) + 31 - (int)clz(bits))

// A work-item takes one row. For each word it notes the nearest valid column before it and after it, or -1.
__kernel void find_neighbours(__global const uint* valid, LAYOUT, __global int* neighbours, __global int* has_valid)
{
    if (get_global_id(0) >= (size_t)rows)
        return;
    const size_t start = get_global_id(0) * stride + margin;
    const int words = (cols - 1) / 32 + 1;
    int column = -1;
    for (int word = 0; word < words; ++word) {
        neighbours[2 * (start + word)] = column;
        column = valid[start + word] != 0 ? LAST(valid[start + word], word) : column;
    }
    has_valid[get_global_id(0)] = column >= 0;
    column = -1;
    for (int word = words - 1; word >= 0; --word) {
        neighbours[2 * (start + word) + 1] = column;
        column = valid[start + word] != 0 ? FIRST(valid[start + word], word) : column;
    }
}

// The nearest valid column, given the bits and the neighbours of the word that has `x`. In a row without any it is `x`.
int nearest_to(int x, uint bits, __global const int* neighbours)
{
    const uint up_to = bits & (~0u >> (31 - x % 32));
    const uint beyond = bits & ~up_to;
    const int left = up_to != 0 ? LAST(up_to, x / 32) : neighbours[0];
    const int right = beyond != 0 ? FIRST(beyond, x / 32) : neighbours[1];
    return left >= 0 && (right < 0 || x - left <= right - x) ? left : right >= 0 ? right : x;
}

// A work-item makes 16 pixels, from the row that `from_rows` names for its own.
__kernel void fill(__global const uchar* src, int src_step, int src_offset, __global uchar* dst, int dst_step,
                   int dst_offset, LAYOUT, __global const uint* valid, __global const int* neighbours,
                   __global const int* from_rows)
{
    const size_t runs = (cols - 1) / 16 + 1;
    const size_t y = get_global_id(0) / runs;
    if (y >= (size_t)rows)
        return;
    const int start = (get_global_id(0) - y * runs) * 16;
    const int word = start / 32;
    const size_t index = (size_t)from_rows[y] * stride + margin + word;
    const uint bits = valid[index];
    __global const T1* from = (__global const T1*)(src + src_offset + (size_t)from_rows[y] * src_step);
    __global T1* to = (__global T1*)(dst + dst_offset + y * dst_step);
        typedef VECTOR(T1, 16) Samples;
    if ((bits >> start % 32 & 0xffff) == 0xffff) {
        for (int part = 0; part < CHANNELS; ++part)
            ((__global Samples*)to)[start / 16 * CHANNELS + part] = ((__global const Samples*)from)[start / 16 * CHANNELS + part];
        return;
    }
    const int first = nearest_to(start, bits, neighbours + 2 * index);
    if (CHANNELS == 1 && first == nearest_to(start + 15, bits, neighbours + 2 * index)) {
        ((__global Samples*)to)[start / 16] = (Samples)(from[first]);
        return;
    }
    for (int x = start; x - start < 16 && x < cols; ++x) {
        const int nearest = nearest_to(x, bits, neighbours + 2 * index);
        for (int channel = 0; channel < CHANNELS; ++channel)
            to[(size_t)x * CHANNELS + channel] = from[(size_t)nearest * CHANNELS + channel];
    }
}
