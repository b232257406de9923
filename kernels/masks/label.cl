// Labels a mask by joining its runs into trees. mask.cl, runs.cl and trees.cl go in front of it.
//
// A root is the first run of its object, so counting the roots numbers the objects in reading order.

// The sum of `own` over the work-items before this one in its group, whose size is a power of two up to 256.
#ifdef SERIAL
#define sum_before(own, sums) 0
#else
uint sum_before(uint own, __local uint* sums)
{
    const uint item = get_local_id(0);
    uint before = 0;
    for (uint distance = 1; distance < get_local_size(0); distance *= 2) {
        sums[item] = before + own;
        barrier(CLK_LOCAL_MEM_FENCE);
        before += item >= distance ? sums[item - distance] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    return before;
}
#endif

// A work-group counts the set bits of one block, or those that start a run.
__kernel void rank(__global const uint* bits, uint count, int of_starts, __global ushort* ranks, __global uint* totals)
{
    const uint item = get_local_id(0);
    const uint items = get_local_size(0);
    const uint block = get_global_id(0) / items;
    const uint first = block * BLOCK + item * (BLOCK / items);
    const uint end = min(first + BLOCK / items, count);
#define COUNT(index) popcount(of_starts && index > 0 ? bits[index] & ~after_set(bits, index) : bits[index])
    __local uint sums[256];
    uint own = 0;
    for (uint index = first; index < end; ++index)
        own += COUNT(index);
    uint before = sum_before(own, sums);
    for (uint index = first; index < end; ++index) {
        ranks[index] = before;
        before += COUNT(index);
    }
    if (item == items - 1)
        totals[COUNTS + block] = before;
}

// One work-group turns the blocks' totals into the sums before them. The sum of all becomes the count of the runs, or
// else that of the objects, and must not exceed `room`.
__kernel void scan(__global uint* bases, uint blocks, int of_starts, uint room, __global uint* counts)
{
    __local uint sums[256];
    const uint share = (blocks - 1) / get_local_size(0) + 1;
    const uint first = get_local_id(0) * share;
    const uint end = min(first + share, blocks);
    uint own = 0;
    for (uint block = first; block < end; ++block)
        own += bases[COUNTS + block];
    uint before = sum_before(own, sums);
    for (uint block = first; block < end; ++block) {
        const uint total = bases[COUNTS + block];
        bases[COUNTS + block] = before;
        before += total;
    }
    if (get_local_id(0) != get_local_size(0) - 1)
        return;
    if (of_starts)
        counts[0] = counts[1] = before;
    counts[2] = of_starts ? 0 : before;
    if (before > room)
        counts[0] = 0;
}

// A work-item joins the runs that first meet within its word with those of the row above. `corners` is 0 or all ones.
__kernel void merge(RUNS, uint count, uint stride, uint corners, __global uint* links)
{
    const uint index = get_global_id(0);
    if (index <= stride || index >= count || USABLE_RUNS == 0)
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
__kernel void mark_roots(__global const uint* links, __global const uint* counts, uint words, __global uint* roots)
{
    if (get_global_id(0) >= words)
        return;
    const uint first = 32 * get_global_id(0);
    const uint runs = min(sub_sat(counts[0], first), 32u);
    uint found = 0;
    for (uint bit = 0; bit < runs; ++bit)
        found |= (uint)(links[first + bit] == 0) << bit;
    roots[get_global_id(0)] = found;
}

// Gives each run its object's row in the table. Here the bits and their ranks are those of the roots.
__kernel void number(RUNS, __global uint* links, __global const uint* counts, __global uint* objects)
{
    if (get_global_id(0) >= counts[0])
        return;
    const uint run = get_global_id(0);
#ifdef SERIAL
    const uint root = root_of(links, run);
    // Later runs of the object then reach the root in one hop from here.
    POKE(links + run, run - root);
#else
    // Each work-item moves its own link on. Since those of the runs before it do the same, every hop doubles the reach.
    uint root = run - PEEK(links + run);
    for (uint further; (further = PEEK(links + root)) != 0;) {
        root -= further;
        POKE(links + run, run - root);
    }
#endif
    objects[run] = RANK(root / 32) + popcount(bits[root / 32] & ((1u << root % 32) - 1));
}
