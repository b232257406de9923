// The exact squared distance from each set pixel to the nearest clear one. mask.cl and runs.cl go in front of it.
//
// Pixels are numbered as their bits are, so a row is PITCH long and has zeros at both ends. What lies beyond the image
// is not clear, and no distance is longer than FARTHEST.
//
// Build options:
//   LANES   the pixels of one work-item: 4 or 16

#define PITCH (32 * stride)
#define FARTHEST 65535
// Up to this distance it is quickest to try row after row.
#define NEAR 64
#ifdef SERIAL
#define FAR_COLUMNS LANES
#else
#define FAR_COLUMNS 1
#endif

typedef VECTOR(uint, LANES) Words;
typedef VECTOR(int, LANES) Truths;
#define WORDS_AT(buffer, pixel) (*(__global Words*)((buffer) + (pixel)))
#define ANY_SET(pixel) ((bits[(pixel) / 32] >> (pixel) % 32 & ((1u << LANES) - 1)) != 0)

// The set pixels between a word and the next clear one on that side.
uint beyond(__global const uint* bits, uint index, int word, int cols, int side)
{
    for (int far = 1; far <= FARTHEST / 32 + 1 && pixels_of(word + side * far, cols) != 0; ++far) {
        const uint clear = ~bits[index + side * far] & pixels_of(word + side * far, cols);
        if (clear != 0)
            return 32 * (far - 1) + (side < 0 ? clz(clear) : popcount(lowest_bit(clear) - 1));
    }
    return FARTHEST;
}

// A work-item gives the pixels of one word their distances within the row.
__kernel void across(__global const uint* bits, LAYOUT, __global ushort8* widths)
{
    const uint index = get_global_id(0);
    if (index >= WORD_COUNT)
        return;
    union { ushort each[32]; ushort8 eights[4]; } found = {{0}};
    const uint here = bits[index];
    if (here != 0) {
        const int word = index % stride - margin;
        const uint clear = ~here & pixels_of(word, cols);
        uint left = (clear & 1) == 0 ? beyond(bits, index, word, cols, -1) : 0;
        uint right = clear >> 31 == 0 ? beyond(bits, index, word, cols, 1) : 0;
#pragma unroll
        for (int i = 0; i < 32; ++i)
            found.each[i] = min(left = (left + 1) & -(here >> i & 1), (uint)FARTHEST);
#pragma unroll
        for (int i = 31; i >= 0; --i)
            found.each[i] = min(right = (right + 1) & ((clear >> i & 1) - 1), (uint)found.each[i]);
    }
#pragma unroll
    for (int i = 0; i < 4; ++i)
        widths[4 * (size_t)index + i] = found.eights[i];
}

// It flags the columns for which NEAR rows are too few.
__kernel void near_rows(__global const uint* bits, LAYOUT, __global const ushort* widths, __global uint* squares,
                        __global uint* far_columns)
{
#define WIDTHS_AT(row) (*(__global const VECTOR(ushort, LANES)*)(widths + (row) * PITCH + x))
    const uint pixel = LANES * get_global_id(0);
    if (pixel / 32 >= WORD_COUNT)
        return;
    Words best = 0;
    const int y = pixel / PITCH;
    const uint x = pixel - y * PITCH;
    // A column that is flagged gets all its distances anew.
    if (ANY_SET(pixel) && PEEK(far_columns + x / LANES) == 0) {
        best = CONVERT_TO(uint, LANES)(WIDTHS_AT(y));
        best *= best;
        int rise = 1;
        for (; rise <= NEAR && any(best > (uint)(rise * rise)); ++rise) {
            // The image's first and last rows stand in for those beyond them, and have been tried at a smaller rise.
            const Words width = CONVERT_TO(uint, LANES)(min(WIDTHS_AT(max(y - rise, 0)), WIDTHS_AT(min(y + rise, rows - 1))));
            best = min(best, width * width + (uint)(rise * rise));
        }
        if (rise > NEAR)
            POKE(far_columns + x / LANES, 1);
    }
    WORDS_AT(squares, pixel) = best;
}

// Finds the row of the nearest clear pixel, for the flagged columns in every `spacing`-th row. That row never moves up
// as a pixel moves down, so the answers of the launch before, whose spacing was `coarser`, bound the search.
// A work-item takes FAR_COLUMNS pixels side by side.
__kernel void far_rows(LAYOUT, __global const ushort* widths, __global const uint* far_columns, uint spacing, uint coarser,
                       __global uint* nearest, __global uint* squares)
{
    const uint across = (cols - 1) / FAR_COLUMNS + 1;
    const uint level_row = (uint)get_global_id(0) / across;
    const uint left = ((uint)get_global_id(0) - level_row * across) * FAR_COLUMNS;
    const uint y = level_row * spacing;
    const uint above = coarser != 0 ? y & -coarser : 0;
    if (level_row > (rows - 1) / spacing || (coarser != 0 && y == above) || far_columns[(32 * margin + left) / LANES] == 0)
        return;

    for (uint x = 32 * margin + left; x < 32 * margin + min(left + FAR_COLUMNS, (uint)cols); ++x) {
        const uint own = widths[y * PITCH + x];
        const uint first = max(sub_sat(y, own), coarser != 0 ? nearest[above * PITCH + x] : 0);
        const uint last = min(y + own, coarser != 0 && above + coarser < rows ? nearest[(above + coarser) * PITCH + x] : rows - 1);
        uint best = UINT_MAX;
        uint best_row = y;
#define TRY(row, width)                                                       \
    {                                                                         \
        const uint square = add_sat((width) * (width), ((row) - y) * ((row) - y)); \
        best_row = square < best ? (row) : best_row;                          \
        best = min(best, square);                                             \
    }
        uint row = first;
        // Where the nearest row leaps, one search spans the whole object. Its loads stand together, so that they wait together.
        for (; row + 32 <= last; row += 32) {
            uint loaded[32];
#pragma unroll
            for (int i = 0; i < 32; ++i)
                loaded[i] = widths[(row + i) * PITCH + x];
#pragma unroll
            for (int i = 0; i < 32; ++i)
                TRY(row + i, loaded[i])
        }
        for (; row <= last; ++row)
            TRY(row, (uint)widths[row * PITCH + x])
        squares[y * PITCH + x] = best;
        if (spacing > 1)
            nearest[y * PITCH + x] = best_row;
    }
}

// Writes the distances themselves, as floats in rows that are padded.
__kernel void take_roots(LAYOUT, __global const uint* squares, __global uchar* dst, int dst_step, int dst_offset)
{
    const uint vectors = (cols - 1) / LANES + 1;
    const size_t y = get_global_id(0) / vectors;
    const size_t x = get_global_id(0) - y * vectors;
    if (y < rows) {
        ((__global VECTOR(float, LANES)*)(dst + dst_offset + y * dst_step))[x] =
            sqrt(CONVERT_TO(float, LANES)(WORDS_AT(squares, y * PITCH + 32 * margin + x * LANES)));
    }
}
