// The absolute difference of two images of one shape, whose rows are padded alike. A work-item takes 16 samples.
//
// Build options:
//   T1       the sample type
//   FLOATS   defined for f32 and f64

typedef VECTOR(T1, 16) Samples;

__kernel void motion(__global const Samples* src, __global const Samples* previous, __global Samples* dst, ulong vectors)
{
    const size_t index = get_global_id(0);
    if (index >= vectors)
        return;
#ifdef FLOATS
    const Samples difference = fabs(src[index] - previous[index]);
    STREAM(difference > (Samples)(0) ? difference : (Samples)(0), dst + index);
#else
    STREAM(sub_sat(max(src[index], previous[index]), min(src[index], previous[index])), dst + index);
#endif
}
