// Keeps or drops whole objects by how many of their pixels count. mask.cl and runs.cl go in front of it.

// The pixels of a word that have a set pixel to their left or right.
uint beside(__global const uint* word)
{
    return word[0] << 1 | word[-1] >> 31 | word[0] >> 1 | word[1] << 31;
}

// A work-item adds up one word. With `at_border` the pixels along the image's edge count, and else those of `seeds`.
// With `at_no_data` those that touch a pixel of `seeds` count as well, by an edge or, where `corners` is set, by a corner.
// A tally stops growing once it has what is `needed`, so that few atomics meet in a large object.
__kernel void tally(RUNS, __global const uint* objects, LAYOUT, int at_border, int at_no_data, uint corners,
                    __global const uint* seeds, uint needed, __global uint* tallies)
{
    const uint index = get_global_id(0);
    if (index >= WORD_COUNT || bits[index] == 0 || USABLE_RUNS == 0)
        return;
    const int y = index / stride;
    const int word = index - y * stride - margin;
    const uint ends = (word == 0 ? 1 : 0) | (word == (cols - 1) / 32 ? 1u << (cols - 1) % 32 : 0);
    uint counted = !at_border ? seeds[index] : y == 0 || y == rows - 1 ? ~0u : ends;
    if (at_no_data && y > 0 && y < rows - 1) {
        __global const uint* no_data = seeds + index;
        counted |= *no_data | beside(no_data) | *(no_data - stride) | *(no_data + stride) |
                   (corners & (beside(no_data - stride) | beside(no_data + stride)));
    }
    uint run = FIRST_RUN(index);
    for (uint rest = bits[index]; (rest & counted) != 0; ++run) {
        const uint count = popcount(take_stretch(&rest) & counted);
        if (count != 0 && PEEK(tallies + objects[run]) < needed)
            atomic_add(tallies + objects[run], count);
    }
}

// Leaves the objects that have what is needed, or those that lack it. The result is inverted by `flip`.
__kernel void sift(RUNS, __global const uint* objects, LAYOUT, __global const uint* tallies, uint needed,
                   int keeps_lacking, uint flip, __global uint* dst)
{
    const uint index = get_global_id(0);
    if (index >= WORD_COUNT)
        return;
    uint kept = 0;
    uint rest = USABLE_RUNS != 0 ? bits[index] : 0;
    for (uint run = rest != 0 ? FIRST_RUN(index) : 0; rest != 0; ++run) {
        const uint stretch = take_stretch(&rest);
        kept |= (tallies[objects[run]] < needed) == keeps_lacking ? stretch : 0;
    }
    dst[index] = flip != 0 ? ~kept & pixels_of(index % stride - margin, cols) : kept;
}

// Gives each run four words: its object, its row, its first column, and the column after its last.
__kernel void list_runs(RUNS, __global const uint* objects, LAYOUT, __global uint* runs)
{
    const uint index = get_global_id(0);
    if (index >= WORD_COUNT || bits[index] == 0)
        return;
    const uint y = index / stride;
    const uint left = 32 * (index - y * stride - margin);
    const uint starts = bits[index] & ~after_set(bits, index);
    const uint ends = bits[index] & ~(bits[index] >> 1 | bits[index + 1] << 31);
    size_t run = FIRST_RUN(index);
    for (uint rest = bits[index]; rest != 0; ++run) {
        const uint stretch = take_stretch(&rest);
        if ((stretch & starts) != 0)
            vstore3((uint3)(objects[run], y, left + 31 - clz(stretch & starts)), 0, runs + 4 * run);
        if ((stretch & ends) != 0)
            runs[4 * run + 3] = left + 32 - clz(stretch);
    }
}
