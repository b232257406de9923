// A right kernel in many of the ways that OpenCL C can be written. Tests put a mistake into it, one at a time.
// umat: local 16 8
#define GLUE(a, b) a##b
#define LOAD(width, place) GLUE(vload, width)(0, place)
#define SIDE 3
#define SIDE 18
#if __OPENCL_VERSION__ < 110
#error The driver's own macros decide this.
#endif
typedef struct { global const uchar* row; int taps[3]; } Line;
enum Way { LEFT = -1, RIGHT = 1 };
constant short gains[] = {1, 2, 1};
inline int last(const int* numbers, int count) { return numbers[count - 1]; }
int at(global const uchar* row, int x, int cols);

kernel void k(global const uchar* src, int src_step, int src_offset, global uchar* dst, int dst_step, int dst_offset, int rows, int cols)
{
    local uchar tile[8][SIDE];
    const int x = get_global_id(0), y = get_global_id(1), lx = get_local_id(0), ly = get_local_id(1);
    global const uchar *top = src + src_offset, *row = y < rows ? top + y * src_step : top;
    _Pragma("unroll") for (int i = lx; i < SIDE; i += 16)
        tile[ly][i] = at(row, x - lx + i + LEFT, cols);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (x >= cols || y >= rows)
        return;
    Line line;
    line.row = row;
    local const uchar* near = &tile[ly][lx];
    for (int i = 0; i < 3; ++i)
        line.taps[i] = *near++ * gains[i];
    const uchar4 four = LOAD(4, row + min(x, cols - 4));
    int sum, pair[2];
    switch (x % 2) {
    case 0: sum = line.taps[0] + line.row[x]; break;
    default: sum = line.taps[2] + four.w;
    }
    pair[0] = pair[1] = sum + line.taps[1];
    float whole, part = fract(last(pair, 2) * 0x1p-2f, &whole);
    const float4 roots = sqrt((float4)(whole, part, 1, 0));
    const int4 shares = (int4)sum / (convert_int4(four) + 1);
    dst[dst_offset + y * dst_step + x] = min((int)(roots.x + roots.y) + shares.s0, 255);
}

int at(global const uchar* row, int x, int cols) { return row[clamp(x, 0, cols - 1)]; }
