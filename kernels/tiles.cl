// Filters whose sums stay in a GPU's local memory, for integers of one channel and windows of moderate size.
// border.cl goes in front of it.
//
// A work-group reads TILES columns, 4 for each work-item, and sums down them. All but a `margin` at both sides are its
// tile, along whose rows it then sums. The margin is a multiple of 8 that holds the radius.
//
// Build options:
//   TILES   defined where these kernels are wanted: 256, or up to 1024 for a wide box

#ifdef TILES

#define TILE_COLUMNS TILES
typedef VECTOR(T1, 4) Quad;

typedef struct {
    int left;
    int top;
    int width;
} Tile;

Tile tile_of(int cols, int margin, int height)
{
    const int width = TILE_COLUMNS - 2 * margin;
    const uint across = (cols - 1) / width + 1;
    const uint number = get_global_id(0) / get_local_size(0);
    const Tile tile = {number % across * width, number / across * height, width};
    return tile;
}

// 4 columns of 8 rows. The loads of the usual case stand together, so that they wait together.
void load_quads(Quad* quads, __global const uchar* src, int src_step, int rows, int cols, int x, int y)
{
    if (x >= 0 && x + 4 <= cols && y >= 0 && y + 8 <= rows) {
        src += (size_t)y * src_step + x * sizeof(T1);
#pragma unroll
        for (int i = 0; i < 8; ++i)
            quads[i] = *(__global const Quad*)(src + (size_t)i * src_step);
        return;
    }
    const int4 columns = {inside(x, cols), inside(x + 1, cols), inside(x + 2, cols), inside(x + 3, cols)};
#pragma unroll
    for (int i = 0; i < 8; ++i) {
        __global const T1* row = (__global const T1*)(src + (size_t)inside(y + i, rows) * src_step);
        quads[i] = (Quad)(row[columns.x], row[columns.y], row[columns.z], row[columns.w]);
    }
}

// Weighted sums take 128 work-items for a tile of 16 rows. They go from 8 samples to 8 sums at a time, for which 15
// weights that follow each other are enough. `weights` has the centre's at `margin` + 7, and zeros beyond the radius.
#define WEIGHED_ROWS 16
// With this many floats from one row to the next, 8 rows lie in different banks.
#define WEIGHED_PITCH (TILE_COLUMNS + 4)
#define WEIGHED_SUMS(name) __local float4 name[WEIGHED_ROWS * WEIGHED_PITCH / 4]

// In the first and the last chunk, nearly half of the pairs lie farther apart than the margin.
#define WEIGH_EIGHT(sums, samples, chunk, is_near)                                                          \
    {                                                                                                       \
        const union { float8 halves[2]; float all[16]; } near = {{weights[chunk], weights[(chunk) + 1]}};   \
        _Pragma("unroll") for (int from = 0; from < 8; ++from) {                                            \
            _Pragma("unroll") for (int to = 0; to < 8; ++to) {                                              \
                if (is_near)                                                                                \
                    sums[to] += near.all[from - to + 7] * samples(from);                                    \
            }                                                                                               \
        }                                                                                                   \
    }
#define WEIGH_CHUNKS(weigh)                              \
    weigh(0, from >= to)                                 \
    for (int chunk = 1; chunk < margin / 4; ++chunk)     \
        weigh(chunk, true)                               \
    weigh(margin / 4, from <= to)

// A GPU adds several times as fast as it converts. From 2^23 on, a float's lowest bits count whole numbers.
#define AS_FLOATS(quad) (as_float4(convert_int4(quad) + 0x4b400000) - 0x1.8p23f)

void weigh_columns(__local float4* shared, __global const uchar* src, int src_step, int rows, int cols, Tile tile, int margin,
                   __global const float8* weights)
{
    const int lane = get_local_id(0) % 64;
    const int first_row = get_local_id(0) / 64 * 8;
    float4 sums[8];
#pragma unroll
    for (int i = 0; i < 8; ++i)
        sums[i] = 0;
#define QUAD(i) AS_FLOATS(quads[i])
#define WEIGH_DOWN(chunk, is_near)                                                                       \
    {                                                                                                    \
        Quad quads[8];                                                                                   \
        load_quads(quads, src, src_step, rows, cols, tile.left - margin + 4 * lane,                      \
                   tile.top + first_row - margin + 8 * (chunk));                                         \
        WEIGH_EIGHT(sums, QUAD, chunk, is_near)                                                          \
    }
    WEIGH_CHUNKS(WEIGH_DOWN)
#pragma unroll
    for (int i = 0; i < 8; ++i)
        shared[(first_row + i) * (WEIGHED_PITCH / 4) + lane] = sums[i];
    barrier(CLK_LOCAL_MEM_FENCE);
}

// The 8 sums from column `x` of the tile's row `y`.
float8 weigh_row(__local const float4* shared, int x, int y, int margin, __global const float8* weights)
{
    shared += y * (WEIGHED_PITCH / 4) + x / 4;
    float sums[8] = {0, 0, 0, 0, 0, 0, 0, 0};
#define COLUMN(i) columns.all[i]
#define WEIGH_ALONG(chunk, is_near)                                                                                      \
    {                                                                                                                    \
        const union { float4 halves[2]; float all[8]; } columns = {{shared[2 * (chunk)], shared[2 * (chunk) + 1]}};      \
        WEIGH_EIGHT(sums, COLUMN, chunk, is_near)                                                                        \
    }
    WEIGH_CHUNKS(WEIGH_ALONG)
    return (float8)(sums[0], sums[1], sums[2], sums[3], sums[4], sums[5], sums[6], sums[7]);
}

// A work-item's places in the tile, as `x` and `y`. 32 work-items take 32 columns of 8 rows.
#define FOR_EACH_EIGHT(tile, rows, cols)                                                                        \
    for (int y = get_local_id(0) % 8; y < min(WEIGHED_ROWS, rows - tile.top); y += 8)                           \
        for (int x = get_local_id(0) / 8 * 8; x < min(tile.width, cols - tile.left); x += 128)

#endif

