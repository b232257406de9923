// Labels a mask by joining its runs into trees. mask.cl, runs.cl and trees.cl go in front of it.
//
// A root is the first run of its object, so counting the roots numbers the objects in reading order.

// A work-group counts the set bits of one block, or those that start a run. Its size is a power of two up to 256.
__kernel void rank(__global const uint* bits, uint count, int of_starts, __global ushort* ranks, __global uint* totals)
{
    const uint item = get_local_id(0);
    const uint items = get_local_size(0);
    const uint block = get_global_id(0) / items;
    const uint first = block * BLOCK + item * (BLOCK / items);
    const uint end = min(first + BLOCK / items, count);
#define COUNT(index) popcount(of_starts && index > 0 ? bits[index] & ~after_set(bits, index) : bits[index])
    uint before = 0;
#ifndef SERIAL
    __local uint sums[256];
    uint own = 0;
    for (uint index = first; index < end; ++index)
        own += COUNT(index);
    for (uint distance = 1; distance < items; distance *= 2) {
        sums[item] = before + own;
        barrier(CLK_LOCAL_MEM_FENCE);
        before += item >= distance ? sums[item - distance] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
#endif
    for (uint index = first; index < end; ++index) {
        ranks[index] = before;
        before += COUNT(index);
    }
    if (item == items - 1)
        totals[block] = before;
}

// A work-item joins the runs that first meet within its word with those of the row above. `corners` is 0 or all ones.
__kernel void merge(RUNS, uint count, uint stride, uint corners, __global uint* links)
{
    const uint index = get_global_id(0);
    if (index <= stride || index >= count)
        return;
    const uint here = bits[index];
    const uint above = bits[index - stride];
    const uint left = after_set(bits, index);
    const uint above_left = after_set(bits, index - stride);
    const uint crossed = (here & above_left & ~above & ~left) | (above & left & ~here & ~above_left);
    for (uint meetings = (here & above & ~(left & above_left)) | (crossed & corners); meetings != 0; meetings &= meetings - 1) {
        // In both rows it is the last run that has started by this column.
        const uint through = meetings ^ (meetings - 1);
        join(links, RANK(index) + popcount(here & ~left & through) - 1,
             RANK(index - stride) + popcount(above & ~above_left & through) - 1);
    }
}

// A work-item makes the bits of 32 runs.
__kernel void mark_roots(__global const uint* links, uint runs, __global uint* roots)
{
    const size_t first = 32 * get_global_id(0);
    if (first >= runs)
        return;
    uint found = 0;
    for (uint bit = 0; bit < min(runs - (uint)first, 32u); ++bit)
        found |= (uint)(links[first + bit] == 0) << bit;
    roots[get_global_id(0)] = found;
}

// Gives each run its object's row in the table. Here the bits and their ranks are those of the roots.
__kernel void number(RUNS, __global uint* links, uint runs, __global uint* objects)
{
    if (get_global_id(0) >= runs)
        return;
    const uint root = root_of(links, get_global_id(0));
    objects[get_global_id(0)] = RANK(root / 32) + popcount(bits[root / 32] & ((1u << root % 32) - 1));
}
