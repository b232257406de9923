
// The threshold for a thresh that an earlier kernel has chosen, which the host does not know yet. threshold.cl goes in
// front of it. Such a thresh is a value of T1, so no sample is above it for lying below the type's range.

#ifdef THRESH_ON_DEVICE
__kernel void threshold_chosen(__global const uchar* src, int src_step, int src_offset,
                               __global uchar* dst, int dst_step, int dst_offset,
                               int rows, int cols, __global const int* thresh, T1 maxval)
{
    threshold(src, src_step, src_offset, dst, dst_step, dst_offset, rows, cols, (T1)*thresh, maxval, (T1)*thresh);
}
#endif
