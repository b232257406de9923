// Turns a labelled mask into an image of ids. mask.cl and runs.cl go in front of it.
//
// Build options:
//   LANES   the pixels of a work-item of `write_ids`: 4 or 16

#define RAISE(address, value)    \
    if (PEEK(address) < (value)) \
        atomic_max(address, value)

// A work-item looks at one word. `found` starts as zeros. Its first four words get the maxima of ~left, ~top, right and
// bottom over the background. With `wants_blocks`, each object's word after those gets the complement of the number of
// its first block of 2 x 2 pixels.
__kernel void survey(RUNS, __global const uint* objects, LAYOUT, int wants_blocks, __global uint* found)
{
    const uint index = get_global_id(0);
    const uint y = index / stride;
    const int word = index - y * stride - margin;
    const uint here = y < rows ? bits[index] : 0;
    const uint background = y < rows ? ~here & pixels_of(word, cols) : 0;

#define NOTE_BACKGROUND(raise, box)                                       \
    if (background != 0) {                                                \
        raise(box, ~(32 * word + popcount(lowest_bit(background) - 1)));  \
        raise(box + 1, ~y);                                               \
        raise(box + 2, 32 * word + 31 - clz(background));                 \
        raise(box + 3, y);                                                \
    }
#ifdef SERIAL
    NOTE_BACKGROUND(RAISE, found)
#else
    // Atomics on one word wait for each other, so a work-group joins its own first.
    __local uint box[4];
    for (uint i = get_local_id(0); i < 4; i += get_local_size(0))
        box[i] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    NOTE_BACKGROUND(atomic_max, box)
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = get_local_id(0); i < 4; i += get_local_size(0))
        RAISE(found + i, box[i]);
#endif
    if (!wants_blocks || here == 0 || USABLE_RUNS == 0)
        return;

    // A stretch is not in the first block if its run starts farther left, or if it reaches an earlier row of blocks.
    uint later = after_set(bits, index) & 1;
    if (y >= 2)
        later |= bits[index - stride] & bits[index - (1 + y % 2) * stride];
    uint run = FIRST_RUN(index);
    for (uint rest = here; rest != 0; ++run) {
        const uint stretch = take_stretch(&rest);
        if ((stretch & later) == 0)
            RAISE(found + 4 + objects[run], ~(y / 2 * (cols / 2 + 1) + 16 * word + popcount(lowest_bit(stretch) - 1) / 2));
    }
}

// An object's id is its row of the table plus 1, or else what `ids` has for that row.
__kernel void write_ids(RUNS, __global const uint* objects, LAYOUT, int has_ids, __global const uint* ids,
                        __global uchar* dst, int dst_step, int dst_offset)
{
    const uint across = (cols - 1) / LANES + 1;
    const size_t y = get_global_id(0) / across;
    const uint x = (get_global_id(0) - y * across) * LANES;
    if (y >= rows)
        return;
    const uint index = y * stride + margin + x / 32;
    const uint own = bits[index] >> x % 32 & ((1u << LANES) - 1);
    typedef VECTOR(uint, LANES) Ids;
    Ids made = 0;
    if (own != 0) {
        union { uint16 sixteen; Ids all; } lanes = {(uint16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15)};
        const uint first = lowest_bit(own) << x % 32;
        uint run = RANK(index) + popcount(bits[index] & ~after_set(bits, index) & (first | (first - 1))) - 1;
        for (uint rest = own; rest != 0; ++run) {
            const uint id = has_ids ? ids[objects[run]] : objects[run] + 1;
            made |= ((Ids)(take_stretch(&rest)) >> lanes.all & 1u) * id;
        }
    }
    STREAM(made, (__global Ids*)(dst + dst_offset + y * dst_step) + x / LANES);
}
