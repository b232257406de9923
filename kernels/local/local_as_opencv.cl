// The Gaussian local threshold of one channel of u8, with each rounding where cv::adaptiveThreshold has it on a
// processor that fuses products with sums. Any other order changes a few pixels in a million.
//
// Build options:
//   LANES   the pixels of a work-item, which the padding of the rows allows

typedef VECTOR(float, LANES) Floats;
typedef VECTOR(uchar, LANES) Bytes;

// `weights` are those of the whole window. `sums` gets a vector for each work-item.
__kernel void weigh_along(__global const uchar* src, int src_step, int src_offset, int rows, int cols, int radius,
                          __global const float* weights, __global Floats* sums)
{
    const uint vectors = (cols - 1) / LANES + 1;
    const size_t y = get_global_id(0) / vectors;
    const int left = (get_global_id(0) - y * vectors) * LANES - radius;
    if (y >= rows)
        return;
    __global const uchar* row = src + src_offset + y * src_step;
    Floats sum = 0;
    if (left >= 0 && left + 2 * radius + LANES <= cols) {
        for (int tap = 0; tap <= 2 * radius; ++tap)
            sum = fma(CONVERT_TO(float, LANES)(LOAD_AT(uchar, LANES, row + left + tap)), (Floats)(weights[tap]), sum);
    } else {
        for (int tap = 0; tap <= 2 * radius; ++tap) {
            union { Floats all; float each[LANES]; } samples;
#pragma unroll
            for (int lane = 0; lane < LANES; ++lane)
                samples.each[lane] = row[clamp(left + tap + lane, 0, cols - 1)];
            sum = fma(samples.all, (Floats)(weights[tap]), sum);
        }
    }
    sums[get_global_id(0)] = sum;
}

__kernel void weigh_down(__global const uchar* src, int src_step, int src_offset, __global uchar* dst, int dst_step,
                         int dst_offset, int rows, int vectors, int radius, __global const float* weights,
                         __global const Floats* sums, float offset, uchar for_above, uchar elsewhere)
{
    const long y = get_global_id(0) / vectors;
    const size_t x = get_global_id(0) - y * vectors;
    if (y >= rows)
        return;
    Floats mean = fma(sums[get_global_id(0)], (Floats)(weights[radius]), (Floats)(0));
    for (int distance = 1; distance <= radius; ++distance) {
        const Floats pair = sums[max(y - distance, 0L) * vectors + x] + sums[min(y + distance, rows - 1L) * vectors + x];
        mean = fma(pair, (Floats)(weights[radius + distance]), mean);
    }
    const Floats pixels = CONVERT_TO(float, LANES)(((__global const Bytes*)(src + src_offset + y * src_step))[x]);
    const Bytes above = CONVERT_TO(uchar, LANES)(pixels > rint(mean) - offset);
    ((__global Bytes*)(dst + dst_offset + y * dst_step))[x] = (above & for_above) | (~above & elsewhere);
}
