// The lowest or highest sample of a square, at a cost that does not grow with it, and what is made of those.
// One pass goes down the columns. For the rows, a GPU transposes the image, and a CPU has a pass of its own. NaN is left
// out.
//
// Build options:
//   T1       the sample type
//   FLOATS   defined for f32 and f64
//   SPAN     the vectors that a work-item of `slide` takes side by side

typedef VECTOR(T1, 16) Samples;
#ifdef FLOATS
#define EXTREME(a, b) (highest ? fmax(a, b) : fmin(a, b))
#define DIFFERENCE(a, b) ((a) - (b))
#else
#define EXTREME(a, b) (highest ? max(a, b) : min(a, b))
#define DIFFERENCE sub_sat
#endif
#define ROW(type, base, step, y) ((__global type*)((base) + (size_t)(y) * (step)))

// For a CPU. The window of a row reaches `before` rows up and `after` rows down. A work-item takes as many rows as a window has.
// All their windows hold one row, so each is what lies from its start to that row, and from there to its end.
__kernel void slide(__global const uchar* src, __global uchar* dst, ulong step, int rows, uint vectors,
                    int before, int after, int highest)
{
    const uint across = (vectors - 1) / SPAN + 1;
    const uint block = (uint)get_global_id(0) / across;
    const uint first = ((uint)get_global_id(0) - block * across) * SPAN;
    const int count = min((uint)SPAN, vectors - first);
    const int size = before + after + 1;
    const long top = (long)block * size;
    if (top >= rows)
        return;
#define SOURCE(y) (ROW(const Samples, src, step, clamp(y, 0L, rows - 1L)) + first)

    Samples running[SPAN];
    for (int i = 0; i < count; ++i)
        running[i] = SOURCE(top + after)[i];
    for (long y = min(top + size, (long)rows + before) - 1; y >= top; --y) {
        __global const Samples* in = SOURCE(y - before);
        for (int i = 0; i < count; ++i) {
            running[i] = EXTREME(running[i], in[i]);
            if (y < rows)
                ROW(Samples, dst, step, y)[first + i] = running[i];
        }
    }
    for (int i = 0; i < count; ++i)
        running[i] = SOURCE(top + after)[i];
    for (long y = top + 1; y < min(top + size, (long)rows); ++y) {
        __global const Samples* in = SOURCE(y + after);
        __global Samples* out = ROW(Samples, dst, step, y) + first;
        for (int i = 0; i < count; ++i) {
            running[i] = EXTREME(running[i], in[i]);
            out[i] = EXTREME(running[i], out[i]);
        }
    }
}

// The next two are for a GPU, where a work-item takes 4 samples of each row in a tile of rows.
typedef VECTOR(T1, 4) Quad;

// The loads of 8 rows stand together, so that they wait together.
#define EIGHT_ROWS(in, image, y) \
    Quad in[8];                  \
    _Pragma("unroll") for (int i = 0; i < 8; ++i) in[i] = *ROW(const Quad, image + x, step, y)

// Joins `running` with `count` rows of an image from `first` on. Its edge stands in for the rows beyond it.
Quad with_rows(Quad running, __global const uchar* image, size_t x, ulong step, int rows, int first, int count, int highest)
{
    for (int done = 0; done < count; done += 8) {
        EIGHT_ROWS(in, image, clamp(first + min(done + i, count - 1), 0, rows - 1));
#pragma unroll
        for (int i = 0; i < 8; ++i)
            running = EXTREME(running, in[i]);
    }
    return running;
}

// Gives `dst` a row for each tile of the image, moved up by `before`.
__kernel void shrink(__global const uchar* restrict src, __global uchar* restrict dst, ulong step, int rows, uint quads,
                     int before, int tile, int tiles, int highest)
{
    const uint block = (uint)get_global_id(0) / quads;
    const size_t x = ((uint)get_global_id(0) - block * quads) * sizeof(Quad);
    if (block >= tiles)
        return;
    const int first = block * tile - before;
    const Quad any = *ROW(const Quad, src + x, step, clamp(first, 0, rows - 1));
    *ROW(Quad, dst + x, step, block) = with_rows(any, src, x, step, rows, first, tile, highest);
}

// As `slide`, with the windows' first parts in local memory. If a window is longer than a tile, the rows that all of the
// tile's windows hold come from `shrunk`, as far as they are whole tiles.
__kernel void slide_tile(__global const uchar* restrict src, __global uchar* restrict dst, ulong step, int rows, uint quads,
                         int before, int after, int highest, int tile, __global const uchar* shrunk, __local Quad* starts)
{
    const uint block = (uint)get_global_id(0) / quads;
    const size_t x = ((uint)get_global_id(0) - block * quads) * sizeof(Quad);
    const int size = before + after + 1;
    if ((long)block * tile >= rows)
        return;
    const int top = block * tile;
    const int count = min(tile, rows - top);
    const int items = get_local_size(0);
    starts += get_local_id(0);

const int shared_row = top + min(after, rows - 1 - top);
    Quad running = *ROW(const Quad, src + x, step, shared_row);
    running = with_rows(running, shrunk, x, step, INT_MAX, block + 1, size / tile - 1, highest);
    running = with_rows(running, src, x, step, rows, top + after + 1 - size % tile, size % tile, highest);
    const Quad middle = running;
    // Rows beyond the window repeat its last.
    for (int last = tile - 1; last >= 0; last -= 8) {
        EIGHT_ROWS(in, src, clamp(top - before + max(last - i, 0), 0, rows - 1));
#pragma unroll
        for (int i = 0; i < 8; ++i) {
            running = EXTREME(running, in[i]);
            starts[max(last - i, 0) * items] = running;
        }
    }
    running = middle;
    for (int first = 0; first < count; first += 8) {
        EIGHT_ROWS(in, src, shared_row + min(first + i, rows - 1 - shared_row));
#pragma unroll
        for (int i = 0; i < 8; ++i) {
            running = EXTREME(running, in[i]);
            if (first + i < count)
                *ROW(Quad, dst + x, step, top + first + i) = EXTREME(running, starts[(first + i) * items]);
        }
    }
}

// For a CPU: along the rows of a band, which is all that a work-item does. Its `line` of `scratch` holds the row between
// repeated edges, and each round doubles the pixels whose extreme a place holds.
__kernel void slide_along(__global const uchar* src, __global uchar* dst, ulong step, int rows, int cols, int channels,
                          int before, int after, int highest, __global T1* scratch, ulong line_samples, long first_row,
                          long end_row)
{
    __global T1* line = scratch + get_global_id(0) * line_samples;
    const size_t samples = (size_t)cols * channels;
    const int size = before + after + 1;
    const long count = end_row - first_row;
    const long end = first_row + count * (get_global_id(0) + 1) / get_global_size(0);
    for (long y = first_row + count * get_global_id(0) / get_global_size(0); y < end; ++y) {
        __global const T1* in = ROW(const T1, src, step, y);
        __global T1* middle = line + (size_t)before * channels;
        for (size_t i = 0; i < samples; i += 16)
            STORE_AT(T1, 16, middle + i, *(__global const Samples*)(in + i));
        for (int channel = 0; channel < channels; ++channel) {
            for (int i = 0; i < before; ++i)
                line[i * channels + channel] = in[channel];
            for (int i = 0; i < after; ++i)
                middle[samples + i * channels + channel] = in[samples - channels + channel];
        }
        int covered = 1;
        do {
            const int leap = min(covered, size - covered);
            covered += leap;
            __global Samples* out = covered == size ? ROW(Samples, dst, step, y) : (__global Samples*)line;
            __global const T1* ahead = line + leap * channels;
            const size_t vectors = (samples + (size - covered) * channels + 15) / 16;
            for (size_t i = 0; i < vectors; ++i)
                out[i] = EXTREME(((__global const Samples*)line)[i], LOAD_AT(T1, 16, ahead + 16 * i));
        } while (covered < size);
    }
}

// A work-item turns 8 by 8 samples, and 64 that follow each other make a square of those.
__kernel void transpose(__global const uchar* src, ulong src_step, __global uchar* dst, ulong dst_step, int rows, int samples)
{
    typedef VECTOR(T1, 8) Eight;
    const uint across = (samples - 1) / 64 + 1;
    const uint square = get_global_id(0) / 64;
    const long x = square % across * 64L + get_global_id(0) % 8 * 8;
    const long y = square / across * 64L + get_global_id(0) % 64 / 8 * 8;
    if (x >= samples || y >= rows)
        return;
    Eight lines[8];
#pragma unroll
    for (int i = 0; i < 8; ++i)
        lines[i] = ROW(const Eight, src, src_step, min(y + i, rows - 1L))[x / 8];
    // Dealing the even and the odd lanes apart three times is a transposition.
#pragma unroll
    for (int deal = 0; deal < 3; ++deal) {
        Eight dealt[8];
#pragma unroll
        for (int i = 0; i < 4; ++i) {
            dealt[i] = (Eight)(lines[2 * i].even, lines[2 * i + 1].even);
            dealt[i + 4] = (Eight)(lines[2 * i].odd, lines[2 * i + 1].odd);
        }
#pragma unroll
        for (int i = 0; i < 8; ++i)
            lines[i] = dealt[i];
    }
#pragma unroll
    for (int i = 0; i < 8; ++i) {
        if (x + i < samples)
            ROW(Eight, dst, dst_step, x + i)[y / 8] = lines[i];
    }
}

// Joins `found` with 4 samples of an image at each tap, which is a row and a number of samples from them.
Quad with_taps(Quad found, __global const uchar* image, ulong step, int rows, int samples, int y, int x,
               __global const int2* taps, int count, bool is_inner, int highest, T1 neutral)
{
    for (int i = 0; i < count; ++i) {
        const int2 tap = taps[i];
        if ((uint)(y + tap.x) >= (uint)rows)
            continue;
        __global const T1* in = ROW(const T1, image, step, y + tap.x) + x + tap.y;
#define WITHIN(lane) ((uint)(x + tap.y + lane) < (uint)samples ? in[lane] : neutral)
        const Quad near = is_inner ? (Quad)(in[0], in[1], in[2], in[3]) : (Quad)(WITHIN(0), WITHIN(1), WITHIN(2), WITHIN(3));
        found = EXTREME(found, near);
    }
    return found;
}

// For a GPU: the extreme over an element of any form, whose taps reach at most `reach` samples. `neutral` stands for what
// lies beyond the border. The first `wide` taps are read from `stretches`, in which a pixel stands for those to its right
// too. They replace the `covered` taps that follow them, except near the left edge, where a stretch would start outside.
__kernel void slide_element(__global const uchar* src, __global const uchar* stretches, __global uchar* dst, ulong step,
                            int rows, int samples, __global const int2* taps, int count, int wide, int covered, int reach,
                            int highest, T1 neutral)
{
    const uint quads = (samples - 1) / 4 + 1;
    const int y = get_global_id(0) / quads;
    const int x = 4 * (get_global_id(0) - (size_t)y * quads);
    if (y >= rows)
        return;
    const bool is_inner = x >= reach && x <= samples - 4 - reach;
    const int first = x >= reach ? wide + covered : wide;
    const Quad found = with_taps((Quad)(neutral), stretches, step, rows, samples, y, x, taps, x >= reach ? wide : 0, is_inner, highest, neutral);
    ROW(Quad, dst, step, y)[x / 4] = with_taps(found, src, step, rows, samples, y, x, taps + first, count - first, is_inner, highest, neutral);
}

// The last two take images without gaps, with a vector for each work-item.

// `dst` holds the opened image, or the closed one for the black-hat.
__kernel void hat(__global const Samples* src, __global Samples* dst, ulong vectors, int is_black)
{
    const size_t at = get_global_id(0);
    if (at < vectors)
        dst[at] = is_black ? DIFFERENCE(dst[at], src[at]) : DIFFERENCE(src[at], dst[at]);
}

// `dst` holds the lowest samples.
__kernel void bernsen(__global const Samples* src, __global const Samples* highs, __global Samples* dst, ulong vectors,
                      float contrast, float half_range, T1 for_above, T1 elsewhere)
{
    const size_t at = get_global_id(0);
    if (at >= vectors)
        return;
    const float16 low = convert_float16(dst[at]);
    const float16 high = convert_float16(highs[at]);
    const float16 middle = 0.5f * low + 0.5f * high;
    const int16 above = high - low < contrast ? middle > half_range : convert_float16(src[at]) > middle;
    dst[at] = CONVERT_TO(T1, 16)(above & 1) != (Samples)(0) ? (Samples)(for_above) : (Samples)(elsewhere);
}
