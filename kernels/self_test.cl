// Small tasks with known answers, of the kinds that the real kernels rely on. engine/ocl/SelfTest.cpp checks them.

// `out` gets a word for each work-item, then the group's total, and then the rounds that the first one made.
__kernel void self_test(__global const uchar16* in, __global uint* out, uint rounds)
{
    __local uint total;
    const size_t item = get_local_id(0);
    if (item == 0)
        total = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    const uint4 above = as_uint4(in[item] > (uchar16)(100) ? in[item] : (uchar16)(0));
    const ulong wide = (ulong)(above.x ^ above.y) * (above.z | above.w);
    out[item] = (uint)(wide >> 29) + (uint)(convert_float(above.x & 0xffffu) * 0.5f);
    atomic_add(&total, above.y & 0xffu);
    barrier(CLK_LOCAL_MEM_FENCE);

    if (item == 0) {
        uint made = 0;
        uint state = total;
        // No compiler can skip these rounds, since each needs the one before it and the end needs them all.
        for (; made < rounds; ++made)
            state = (state ^ state >> 7) * 5 + 1;
        out[get_local_size(0)] = total;
        out[get_local_size(0) + 1] = made;
        out[get_local_size(0) + 2] = state;
    }
}
