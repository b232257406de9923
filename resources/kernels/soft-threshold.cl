// A smooth ramp in place of the step. It differs from the host version on purpose: Diff shows where.
// The build option -D SOFTNESS=40 widens the ramp. As a build option it compiles, while thresh never does.

#ifdef DOUBLE_SUPPORT
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

// Half of the ramp's width, in sample values.
#ifndef SOFTNESS
#define SOFTNESS 12
#endif

__kernel void threshold(__global const uchar* src, int src_step, int src_offset,
                        __global uchar* dst, int dst_step, int dst_offset,
                        int rows, int cols, T1 thresh, T1 maxval, T1 lowest)
{
    const size_t lanes = sizeof(T) / sizeof(T1);
    const size_t top = get_global_id(1) * STRIDE_SIZE;
    const size_t end = min(top + STRIDE_SIZE, (size_t)rows);
    if (get_global_id(0) >= cols)
        return;

    for (size_t y = top; y < end; ++y) {
        for (size_t lane = 0; lane < lanes; ++lane) {
            const size_t at = (get_global_id(0) * lanes + lane) * sizeof(T1);
            const float sample = *(__global const T1*)(src + src_offset + y * src_step + at);
            float share = smoothstep(-(float)SOFTNESS, (float)SOFTNESS, sample - (float)thresh);
#ifdef THRESH_BINARY_INV
            share = 1 - share;
#endif
            *(__global T1*)(dst + dst_offset + y * dst_step + at) = share < 1 ? (T1)(share * maxval) : maxval;
        }
    }
}
