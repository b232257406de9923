// The local thresholds in a GPU's local memory: Gaussian, and on u8 those that sum a box. tiles.cl goes in front of it,
// and says what `margin` and `weights` are. It takes no steps and no scratch.

#ifdef LOCAL_GAUSSIAN

__kernel void local_threshold(PARAMETERS)
{
    WEIGHED_SUMS(columns);
    __global const float8* taps = (__global const float8*)weights;
    const Tile tile = tile_of(cols, margin, WEIGHED_ROWS);
    weigh_columns(columns, src + src_offset, src_step, rows, cols, tile, margin, taps);
    FOR_EACH_EIGHT(tile, rows, cols) {
        const float8 pixels = convert_float8(load_pixels(SRC_ROW(tile.top + y), tile.left + x, cols));
        const int8 above = pixels > rint(weigh_row(columns, x, y, margin, taps)) - offset;
        store_pixels(above, maxval, DST_ROW(tile.top + y), tile.left + x, cols);
    }
}

#else

// A work-group takes a tile of SLID_ROWS rows, 8 rows at a time. Each work-item slides the sums of 4 columns down those,
// and then a window along 32 columns of one row.
#define SLID_ROWS (TILES == 256 ? 64 : 128)
// With a gap after every 32 columns, and this many from row to row, neither part meets itself in a bank.
#define PITCH (TILES + TILES / 32 + 4)
// A wide window opens with the sums of 4 columns each, which follow all the rows of columns.
#define QUAD_PITCH (TILES == 256 ? 0 : TILES / 4 + 1)
#define SUMS_IN(name) __local uint name[8 * (PITCH + QUAD_PITCH)]
#define PLACE(column) ((column) + ((column) >> 5))

#define PUT_QUAD(sums, row, four)                          \
    sums[(row) * PITCH + PLACE(4 * item) + 0] = four.x;    \
    sums[(row) * PITCH + PLACE(4 * item) + 1] = four.y;    \
    sums[(row) * PITCH + PLACE(4 * item) + 2] = four.z;    \
    sums[(row) * PITCH + PLACE(4 * item) + 3] = four.w;   \
    if (QUAD_PITCH > 0)                                    \
        sums[8 * PITCH + (row) * QUAD_PITCH + item] = four.x + four.y + four.z + four.w

// All but the last column of the first window.
uint open_window(__local const uint* columns, __local const uint* quads, int margin, int radius)
{
    uint sum = 0;
    const int by_quads = QUAD_PITCH > 0 ? radius / 4 : 0;
#pragma unroll 4
    for (int i = 0; i < by_quads; ++i)
        sum += quads[margin / 4 + i] + quads[margin / 4 - 1 - i];
    for (int i = 4 * by_quads; i < radius; ++i)
        sum += columns[PLACE(margin + i)] + columns[PLACE(margin - 1 - i)];
    return sum;
}

// The windows around 8 columns. `sum` holds all but the last column of the first one.
uint8 slide_window(__local const uint* columns, int first, int radius, uint* sum)
{
    uint sums[8];
#pragma unroll
    for (int i = 0; i < 8; ++i) {
        sums[i] = *sum + columns[PLACE(first + i + radius)];
        *sum = sums[i] - columns[PLACE(first + i - radius)];
    }
    return (uint8)(sums[0], sums[1], sums[2], sums[3], sums[4], sums[5], sums[6], sums[7]);
}

__kernel void local_threshold(PARAMETERS)
{
    SUMS_IN(column_values);
#ifdef SPREAD
    SUMS_IN(column_squares);
#endif
    const int item = get_local_id(0);
    const Tile tile = tile_of(cols, margin, SLID_ROWS);
    const int column = tile.left - margin + 4 * item;
    const uint area = (2 * radius + 1) * (2 * radius + 1);

    uint4 values = 0;
    uint4 squares = 0;
    for (int first = 0; first < 2 * radius; first += 8) {
        Quad quads[8];
        load_quads(quads, src + src_offset, src_step, rows, cols, column, tile.top - radius + first);
#pragma unroll
        for (int i = 0; i < 8; ++i) {
            const uint4 in = convert_uint4(first + i < 2 * radius ? quads[i] : (Quad)(0));
            values += in;
            squares += in * in;
        }
    }

    const int own = item % 8 * PITCH + PLACE(item / 8 * 32);
    const int own_quads = 8 * PITCH + item % 8 * QUAD_PITCH + item / 8 * 8;
    const int left = tile.left + item / 8 * 32;
    const int width = min(tile.left + tile.width, cols) - left;
    for (int top = tile.top; top < min(tile.top + SLID_ROWS, rows); top += 8) {
        Quad entering[8];
        Quad leaving[8];
        load_quads(entering, src + src_offset, src_step, rows, cols, column, top + radius);
        load_quads(leaving, src + src_offset, src_step, rows, cols, column, top - radius);
        const int y = top + item % 8;
        // The rows' padding allows whole vectors.
        uchar16 pixels[2] = {(uchar16)(0), (uchar16)(0)};
#pragma unroll
        for (int part = 0; part < 2; ++part) {
            if (y < rows && 16 * part < width)
                pixels[part] = ((__global const uchar16*)(src + src_offset + (size_t)y * src_step + left))[part];
        }
#pragma unroll
        for (int i = 0; i < 8; ++i) {
            const uint4 in = convert_uint4(entering[i]);
            const uint4 out = convert_uint4(leaving[i]);
            values += in;
            PUT_QUAD(column_values, i, values);
            values -= out;
#ifdef SPREAD
            squares += in * in;
            PUT_QUAD(column_squares, i, squares);
            squares -= out * out;
#endif
        }
        barrier(CLK_LOCAL_MEM_FENCE);

        if (y < rows && width > 0) {
            uint window_values = open_window(column_values + own, column_values + own_quads, margin, radius);
#ifdef SPREAD
            uint window_squares = open_window(column_squares + own, column_squares + own_quads, margin, radius);
#endif
#pragma unroll
            for (int part = 0; part < 2; ++part) {
                if (16 * part >= width)
                    break;
                int8 above[2];
#pragma unroll
                for (int side = 0; side < 2; ++side) {
                    const int first = margin + 16 * part + 8 * side;
                    const uint8 wide = convert_uint8(side == 0 ? pixels[part].lo : pixels[part].hi);
                    const uint8 sum = slide_window(column_values + own, first, radius, &window_values);
#ifdef SPREAD
                    // As in local_box.cl, about each pixel's own value.
                    const uint8 excess = sum - wide * area;
                    const uint8 deviation =
                        slide_window(column_squares + own, first, radius, &window_squares) - wide * (sum + excess);
                    const float8 shift = convert_float8(as_int8(excess)) * (1.0f / area);
                    const float8 variance = convert_float8(deviation) * (1.0f / area) - shift * shift;
                    above[side] = above_lifted(convert_float8(wide), shift, variance, k, spread_scale, survey);
#else
                    above[side] = ABOVE_MEAN(wide, sum, area);
#endif
                }
                __global uchar* out = dst + dst_offset + (size_t)y * dst_step;
                if (16 * part + 16 <= width) {
                    ((__global uchar16*)(out + left))[part] = (uchar16)(outcomes(above[0], maxval), outcomes(above[1], maxval));
                } else {
                    store_pixels(above[0], maxval, out, left + 16 * part, cols);
                    store_pixels(above[1], maxval, out, left + 16 * part + 8, cols);
                }
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}

#endif
