// For each kind of finding of `profile`, a kernel that has it and one that follows its remedy. Both of a pair give the
// same picture or the same counts.

#define IMAGES global const uchar* src, int src_step, int src_offset, global uchar* dst, int dst_step, int dst_offset, \
               int rows, int cols
#define PIXEL(X, Y) src[src_offset + (Y) * src_step + (X)]
#define RESULT(X, Y) dst[dst_offset + (Y) * dst_step + (X)]
#define PLACE const int x = get_global_id(0), y = get_global_id(1); if (x >= cols || y >= rows) return

kernel void strided_access_before(IMAGES)
{
    const int y = get_global_id(0), x = get_global_id(1);
    if (x >= cols || y >= rows) return;
    RESULT(x, y) = (PIXEL(max(x - 1, 0), y) + PIXEL(min(x + 1, cols - 1), y)) / 2;
}

kernel void strided_access_after(IMAGES)
{
    PLACE;
    RESULT(x, y) = (PIXEL(max(x - 1, 0), y) + PIXEL(min(x + 1, cols - 1), y)) / 2;
}

float curl(float v, float gain)
{
    for (int i = 0; i < 8; ++i)
        v = sin(v * gain);
    return v;
}

float swell(float v, float gain)
{
    for (int i = 0; i < 8; ++i)
        v = cos(v * gain);
    return v;
}

kernel void divergence_before(IMAGES)
{
    PLACE;
    float v = PIXEL(x, y) / 255.0f;
    if (x % 2 == 0)
        v = curl(v, 1.1f);
    else
        v = swell(v, 0.9f);
    RESULT(x, y) = convert_uchar_sat(200 * v);
}

// The left half of the work-items takes the even columns.
kernel void divergence_after(IMAGES)
{
    PLACE;
    const int evens = (cols + 1) / 2, column = x < evens ? 2 * x : 2 * (x - evens) + 1;
    float v = PIXEL(column, y) / 255.0f;
    if (x < evens)
        v = curl(v, 1.1f);
    else
        v = swell(v, 0.9f);
    RESULT(column, y) = convert_uchar_sat(200 * v);
}

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
kernel void double_precision_before(IMAGES)
{
    PLACE;
    RESULT(x, y) = convert_uchar_sat_rte(255 * pow(PIXEL(x, y) / 255.0, 0.45));
}
#endif

kernel void double_precision_after(IMAGES)
{
    PLACE;
    RESULT(x, y) = convert_uchar_sat_rte(255 * pow(PIXEL(x, y) / 255.0f, 0.45f));
}

// umat: slider sigma 0.5..4 = 2
// umat: table weights float[9] = exp(-(i - 4.0f) * (i - 4.0f) / (2 * sigma * sigma))
#define BLUR(weight) \
    PLACE; \
    float sum = 0, all = 0; \
    for (int i = -4; i <= 4; ++i) { \
        const float w = weight; \
        sum += w * PIXEL(clamp(x + i, 0, cols - 1), y); \
        all += w; \
    } \
    RESULT(x, y) = convert_uchar_sat_rte(sum / all)

kernel void same_in_all_before(IMAGES, float sigma)
{
    BLUR(exp(-i * i / (2 * sigma * sigma)));
}

kernel void same_in_all_after(IMAGES, float sigma, constant float* weights)
{
    BLUR(weights[i + 4]);
}

// umat: buffer counts int[256]
// umat: local 64 4
// umat: item 1 1
kernel void contended_atomic_before(global const uchar* src, int src_step, int src_offset, int rows, int cols, global int* counts)
{
    PLACE;
    atomic_inc(counts + PIXEL(x, y));
}

// umat: local 64 4
// umat: item 1 16
kernel void contended_atomic_after(global const uchar* src, int src_step, int src_offset, int rows, int cols, global int* counts)
{
    local int ours[256];
    const int x = get_global_id(0), top = get_global_id(1) * 16, member = get_local_id(1) * 64 + get_local_id(0);
    ours[member] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int y = top; x < cols && y < min(rows, top + 16); ++y)
        atomic_inc(ours + PIXEL(x, y));
    barrier(CLK_LOCAL_MEM_FENCE);
    if (ours[member] > 0)
        atomic_add(counts + member, ours[member]);
}

// The largest count of one level among nine neighbours.
kernel void spills_before(IMAGES)
{
    PLACE;
    int seen[64];
    for (int level = 0; level < 64; ++level)
        seen[level] = 0;
    int most = 0;
    for (int i = -4; i <= 4; ++i)
        most = max(most, ++seen[PIXEL(clamp(x + i, 0, cols - 1), y) / 4]);
    RESULT(x, y) = 25 * most;
}

kernel void spills_after(IMAGES)
{
    PLACE;
    int levels[9], most = 0;
#pragma unroll
    for (int i = 0; i < 9; ++i) {
        levels[i] = PIXEL(clamp(x + i - 4, 0, cols - 1), y) / 4;
        int count = 1;
#pragma unroll
        for (int j = 0; j < i; ++j)
            count += levels[j] == levels[i];
        most = max(most, count);
    }
    RESULT(x, y) = 25 * most;
}

// umat: global width
kernel void small_launch_before(IMAGES)
{
    const int x = get_global_id(0);
    for (int y = 0; x < cols && y < rows; ++y)
        RESULT(x, y) = 255 - PIXEL(x, y);
}

// umat: global width, height
kernel void small_launch_after(IMAGES)
{
    PLACE;
    RESULT(x, y) = 255 - PIXEL(x, y);
}

#define INSIDE PLACE; if (x == 0 || y == 0 || x == cols - 1 || y == rows - 1) { RESULT(x, y) = PIXEL(x, y); return; }

kernel void short_loop_before(IMAGES)
{
    INSIDE;
    int sum = 0;
    for (int j = y - 1; j <= y + 1; ++j)
        for (int i = x - 1; i <= x + 1; ++i)
            sum += PIXEL(i, j);
    RESULT(x, y) = sum / 9;
}

kernel void short_loop_after(IMAGES)
{
    INSIDE;
    int sum = 0;
#pragma unroll
    for (int j = -1; j <= 1; ++j)
#pragma unroll
        for (int i = -1; i <= 1; ++i)
            sum += PIXEL(x + i, y + j);
    RESULT(x, y) = sum / 9;
}
