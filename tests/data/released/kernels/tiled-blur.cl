// A box blur with the border repeated. A work-group copies its tile, with a rim, into local
// memory, sums along the rows there, and then down the columns. The Tuner finds the best tile.
//
// umat: define RADIUS 1..12 = 3
// umat: tune TILE_X 8, 16, 32, 64 = 16
// umat: tune TILE_Y 2, 4, 8, 16 = 8
// umat: local TILE_X TILE_Y

#define SIDE (2 * RADIUS + 1)

__kernel void tiled_blur(__global const uchar* src, int src_step, int src_offset,
                         __global uchar* dst, int dst_step, int dst_offset, int rows, int cols)
{
    __local float tile[TILE_Y + 2 * RADIUS][TILE_X + 2 * RADIUS];
    __local float row_sums[TILE_Y + 2 * RADIUS][TILE_X];
    const int lx = get_local_id(0);
    const int ly = get_local_id(1);
    const int x = get_global_id(0);
    const int y = get_global_id(1);

    for (int c = 0; c < cn; ++c) {
        // Work-items beyond the image help too: all of a group must reach each barrier.
        for (int ty = ly; ty < TILE_Y + 2 * RADIUS; ty += TILE_Y) {
            const size_t from_y = clamp(y - ly + ty - RADIUS, 0, rows - 1);
            __global const T* in = (__global const T*)(src + src_offset + from_y * src_step);
            for (int tx = lx; tx < TILE_X + 2 * RADIUS; tx += TILE_X)
                tile[ty][tx] = in[clamp(x - lx + tx - RADIUS, 0, cols - 1) * cn + c];
        }
        barrier(CLK_LOCAL_MEM_FENCE);

        for (int ty = ly; ty < TILE_Y + 2 * RADIUS; ty += TILE_Y) {
            float sum = 0;
            for (int i = 0; i < SIDE; ++i)
                sum += tile[ty][lx + i];
            row_sums[ty][lx] = sum;
        }
        barrier(CLK_LOCAL_MEM_FENCE);

        float sum = 0;
        for (int i = 0; i < SIDE; ++i)
            sum += row_sums[ly + i][lx];
        const float mean = sum / (SIDE * SIDE);
        const bool is_whole = (T)0.5f == 0;
        if (x < cols && y < rows)
            ((__global T*)(dst + dst_offset + (size_t)y * dst_step))[x * cn + c] = (T)(is_whole ? rint(mean) : mean);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}
