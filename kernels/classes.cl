// Writes a level for each class of samples. A work-item takes one vector of an image without gaps.
//
// Build options:
//   T1   the sample type

typedef VECTOR(T1, 16) Samples;

// A sample above `thresh1` gets at least `level1`, and so on. With fewer than 5 classes the last pair repeats.
__kernel void classes(__global const Samples* src, __global Samples* dst, ulong vectors, T1 thresh1, T1 level1,
                      T1 thresh2, T1 level2, T1 thresh3, T1 level3, T1 thresh4, T1 level4)
{
    if (get_global_id(0) >= vectors)
        return;
    const Samples samples = src[get_global_id(0)];
    Samples levels = samples > (Samples)(thresh1) ? (Samples)(level1) : (Samples)(0);
    levels = samples > (Samples)(thresh2) ? (Samples)(level2) : levels;
    levels = samples > (Samples)(thresh3) ? (Samples)(level3) : levels;
    STREAM(samples > (Samples)(thresh4) ? (Samples)(level4) : levels, dst + get_global_id(0));
}
