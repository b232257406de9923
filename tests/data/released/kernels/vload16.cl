// vload16 may not assume that its address is aligned, so a compiler can split it into 16 small loads.
// Run this on a large image, then add the build option -D ALIGNED and compare the times.

#ifdef DOUBLE_SUPPORT
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#define PASTE(a, b) a##b
#define SIXTEEN(type) PASTE(type, 16)
typedef SIXTEEN(T1) V;

__kernel void threshold(__global const uchar* src, int src_step, int src_offset,
                        __global uchar* dst, int dst_step, int dst_offset,
                        int rows, int cols, T1 thresh, T1 maxval, T1 lowest)
{
    // Rows are padded to 16 samples, so this works whatever the vector width of T.
    const size_t x = get_global_id(0);
    const size_t top = get_global_id(1) * STRIDE_SIZE;
    if (x * 16 >= cols * (sizeof(T) / sizeof(T1)))
        return;

    for (size_t y = top; y < rows && y < top + STRIDE_SIZE; ++y) {
        __global const T1* in = (__global const T1*)(src + src_offset + y * src_step);
        __global T1* out = (__global T1*)(dst + dst_offset + y * dst_step);
#ifdef ALIGNED
        const V pixels = ((__global const V*)in)[x];
#else
        const V pixels = vload16(x, in);
#endif
#if defined(THRESH_BINARY)
        const V result = pixels > (V)thresh ? (V)maxval : (V)0;
#elif defined(THRESH_BINARY_INV)
        const V result = pixels > (V)thresh ? (V)0 : (V)maxval;
#elif defined(THRESH_TRUNC)
        const V result = pixels > (V)thresh ? (V)thresh : pixels;
#elif defined(THRESH_TOZERO)
        const V result = pixels > (V)thresh ? pixels : (V)0;
#else
        const V result = pixels > (V)thresh ? (V)0 : pixels;
#endif
#ifdef ALIGNED
        ((__global V*)out)[x] = result;
#else
        vstore16(result, x, out);
#endif
    }
}
