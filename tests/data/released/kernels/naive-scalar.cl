// One sample at a time, with a branch for each. It gives the right picture, and shows what vectors are worth:
// compare its time with the built-in kernel's, then set the vector width to 1 under "More".

#ifdef DOUBLE_SUPPORT
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

__kernel void threshold(__global const uchar* src, int src_step, int src_offset,
                        __global uchar* dst, int dst_step, int dst_offset,
                        int rows, int cols, T1 thresh, T1 maxval, T1 lowest)
{
    const size_t lanes = sizeof(T) / sizeof(T1);
    const size_t x = get_global_id(0);
    const size_t top = get_global_id(1) * STRIDE_SIZE;

    for (size_t y = top; x < cols && y < rows && y < top + STRIDE_SIZE; ++y) {
        __global const T1* in = (__global const T1*)(src + src_offset + y * src_step);
        __global T1* out = (__global T1*)(dst + dst_offset + y * dst_step);
        for (size_t i = x * lanes; i < (x + 1) * lanes; ++i) {
#if defined(THRESH_BINARY)
            out[i] = in[i] > thresh ? maxval : 0;
#elif defined(THRESH_BINARY_INV)
            out[i] = in[i] > thresh ? 0 : maxval;
#elif defined(THRESH_TRUNC)
            out[i] = in[i] > thresh ? thresh : in[i];
#elif defined(THRESH_TOZERO)
            out[i] = in[i] > thresh ? in[i] : 0;
#else
            out[i] = in[i] > thresh ? 0 : in[i];
#endif
        }
    }
}
