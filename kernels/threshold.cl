// One work-item thresholds one vector in each of STRIDE_SIZE consecutive rows.
//
// Build options:
//   THRESH_BINARY, THRESH_BINARY_INV, THRESH_TRUNC, THRESH_TOZERO or THRESH_TOZERO_INV
//   T, T1            the vector type and its element, such as uchar16 and uchar
//   STRIDE_SIZE      rows for each work-item
//   DOUBLE_SUPPORT   defined where the device has fp64

#ifdef DOUBLE_SUPPORT
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#if defined(THRESH_BINARY)
#define ABOVE(pixels) ((T)(maxval))
#define ELSEWHERE(pixels) ((T)(0))
#elif defined(THRESH_BINARY_INV)
#define ABOVE(pixels) ((T)(0))
#define ELSEWHERE(pixels) ((T)(maxval))
#elif defined(THRESH_TRUNC)
#define ABOVE(pixels) ((T)(thresh))
#define ELSEWHERE(pixels) (pixels)
#elif defined(THRESH_TOZERO)
#define ABOVE(pixels) (pixels)
#define ELSEWHERE(pixels) ((T)(0))
#elif defined(THRESH_TOZERO_INV)
#define ABOVE(pixels) ((T)(0))
#define ELSEWHERE(pixels) (pixels)
#endif

// A CPU reads a cache line before it writes to it. A non-temporal store saves that read.
#if defined(__has_builtin) && (defined(__x86_64__) || defined(__aarch64__))
#if __has_builtin(__builtin_nontemporal_store)
#define STORE(value, address) __builtin_nontemporal_store(value, address)
#endif
#endif
#ifndef STORE
#define STORE(value, address) (*(address) = (value))
#endif

// Steps and offsets count bytes and are multiples of sizeof(T). `cols` counts vectors.
__kernel void threshold(__global const uchar* src, int src_step, int src_offset,
                        __global uchar* dst, int dst_step, int dst_offset,
                        int rows, int cols, T1 thresh, T1 maxval, T1 lowest)
{
    const size_t x = get_global_id(0);
    const size_t first_row = get_global_id(1) * STRIDE_SIZE;
    if (x >= (size_t)cols)
        return;

    // An integer T1 cannot hold a thresh below its own range. The host says so by passing
    // lowest > thresh, which puts every pixel above thresh and needs no other build.
    const bool all_above = (T1)0.5f == (T1)0 && lowest > thresh;

    for (int i = 0; i < STRIDE_SIZE; ++i) {
        const size_t y = first_row + i;
        if (y >= (size_t)rows)
            return;
        // An aligned vector pointer is several times faster than vload and vstore.
        const T pixels = ((__global const T*)(src + src_offset + y * src_step))[x];
        const T otherwise = all_above ? ABOVE(pixels) : ELSEWHERE(pixels);
        const T result = pixels > (T)(thresh) ? ABOVE(pixels) : otherwise;
        STORE(result, (__global T*)(dst + dst_offset + y * dst_step) + x);
    }
}
