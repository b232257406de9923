// A watershed of the distances. mask.cl, runs.cl, trees.cl and distance.cl go in front of it.
//
// Of two pixels the one with the larger distance is higher, and with equal distances the earlier one. Each pixel belongs
// to the basin of its highest neighbour, or is a peak. Basins meet at passes, and join into parts. A part whose peak
// stands out too little above its highest pass joins the part beyond that pass. All parts can do that at once, and still
// end as if the passes had been taken from the highest down, so the order of the work has no say.


#define AS_WORDS JOIN(as_, VECTOR(uint, LANES))

// An entry of `ups` is a higher pixel, or a basin's number with this bit, or 0 where the mask is clear.
#define IS_BASIN 0x80000000u
#define HOPS 8
// The neighbours in reading order are numbered 0 to 7.
#define COLUMN_OF(neighbour) ((int)(0x21020210u >> 4 * (neighbour) & 3) - 1)
#define ROW_OF(neighbour) ((int)(0x22211000u >> 4 * (neighbour) & 3) - 1)
#define OFFSET_OF(neighbour) (ROW_OF(neighbour) * (int)PITCH + COLUMN_OF(neighbour))
#define NEIGHBOURS(buffer, neighbour) \
    (y + ROW_OF(neighbour) < 0 || y + ROW_OF(neighbour) >= rows ? (Words)(0) : LOAD_AT(uint, LANES, (buffer) + pixel + OFFSET_OF(neighbour)))

typedef struct {
    // At first two pixels, and then the parts that they lie in.
    uint sides[2];
    uint square;
    // Among passes of one height, the lowest rank is the highest pass.
    uint rank;
} Pass;

typedef struct {
    uint peak_square;
    // The complement of the earliest pixel that is a peak in it.
    uint name;
    // Of its highest pass. The rank is complemented.
    uint pass_square;
    uint pass_rank;
} Part;

typedef union {
    Words all;
    uint each[LANES];
} Lanes;

// The neighbours among `among` that hang together with `seed`. Both have a bit for each neighbour.
uint group_of(uint seed, uint among)
{
    for (int round = 0; round < 4; ++round) {
#pragma unroll
        for (int neighbour = 0; neighbour < 8; ++neighbour)
            seed |= (uint)(0x50b848c663121d0aUL >> 8 * neighbour) & among & -(seed >> neighbour & 1);
    }
    return seed;
}

// `counts` has the number of peaks and of passes. Those beyond `room` are counted but not stored.
__kernel void climb(__global const uint* bits, LAYOUT, __global const uint* squares, __global uint* ups, uint room,
                    __global uint* counts, __global Part* parts, __global Pass* passes)
{
    const uint pixel = LANES * get_global_id(0);
    if (pixel / 32 >= WORD_COUNT)
        return;
    if (!ANY_SET(pixel)) {
        WORDS_AT(ups, pixel) = 0;
        return;
    }
    const int y = pixel / PITCH;
    const Words own = WORDS_AT(squares, pixel);
    Words best = 0, way = 0, offset = 0, higher = 0, ring = 0;
#pragma unroll
    for (int neighbour = 0; neighbour < 8; ++neighbour) {
        const Words square = NEIGHBOURS(squares, neighbour);
        const Truths is_higher = neighbour < 4 ? square >= own : square > own;
        higher |= AS_WORDS(is_higher) & 1u << neighbour;
        // The same around the pixel, from the one above it and with two of them repeated at the end.
        ring |= AS_WORDS(is_higher) & 0x101u << (0x34526107u >> 4 * neighbour & 7);
        way = select(way, (Words)(neighbour), square > best);
        offset = select(offset, (Words)(OFFSET_OF(neighbour)), square > best);
        best = max(best, square);
    }
    const Lanes places = {.each = {0, 1, 2, 3
#if LANES == 16
                                   , 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
#endif
    }};
    WORDS_AT(ups, pixel) = (pixel + places.all + offset) & AS_WORDS(own != 0);
    // A bit for each group of higher neighbours, unless they surround the pixel.
    const Words groups = ~ring & (ring >> 1 | ring >> 2) & 0x55;
    const Truths is_special = own != 0 && (higher == 0 || (groups & (groups - 1)) != 0);
    if (!any(is_special))
        return;

    const Lanes special = {(higher | way << 8 | 1 << 16) & AS_WORDS(is_special)};
    for (uint lane = 0; lane < LANES; ++lane) {
        const uint found = special.each[lane];
        const uint here = pixel + lane;
        uint rest = found & 0xff;
        if (found != 0 && rest == 0) {
            const uint basin = atomic_inc(counts);
            const Part part = {squares[here], ~here, 0, 0};
            ups[here] = basin | IS_BASIN;
            if (basin < room)
                parts[basin] = part;
        } else if (found != 0) {
            rest ^= group_of(1 << (found >> 8 & 7), rest);
            for (uint rank = 4 * here; rest != 0; rest ^= group_of(lowest_bit(rest), rest)) {
                const uint place = atomic_inc(counts + 1);
                const Pass pass = {{here, here + OFFSET_OF(popcount(lowest_bit(rest) - 1))}, squares[here], rank++};
                if (place < room)
                    passes[place] = pass;
            }
        }
    }
}

// Moves each pixel's entry up to HOPS entries on, and notes if any has not reached its basin then. A way is short if the
// pixels along it have had their turn, so launches go through the image forwards and `backwards` in turns.
__kernel void follow(__global const uint* bits, LAYOUT, int backwards, __global uint* ups, __global uint* is_unfinished)
{
    const size_t items = WORD_COUNT * 32 / LANES;
    const uint pixel = LANES * (backwards ? items - 1 - get_global_id(0) : get_global_id(0));
    if (get_global_id(0) >= items || !ANY_SET(pixel))
        return;
#define IS_ON_ITS_WAY(up) ((int)(up) > 0)
    uint up[LANES];
    bool goes_on = false;
#pragma unroll
    for (int lane = 0; lane < LANES; ++lane) {
        up[lane] = PEEK(ups + pixel + lane);
        goes_on |= IS_ON_ITS_WAY(up[lane]);
    }
    if (!goes_on)
        return;
    for (int hop = 0; hop < HOPS && goes_on; ++hop) {
        // A lane that has arrived reads its own entry, which costs less than a branch.
#pragma unroll
        for (int lane = 0; lane < LANES; ++lane)
            up[lane] = PEEK(ups + (IS_ON_ITS_WAY(up[lane]) ? up[lane] : pixel + lane));
        goes_on = false;
#pragma unroll
        for (int lane = 0; lane < LANES; ++lane) {
            POKE(ups + pixel + lane, up[lane]);
            goes_on |= IS_ON_ITS_WAY(up[lane]);
        }
    }
    if (goes_on)
        POKE(is_unfinished, 1);
}

// The next three make one round of joining. A work-item takes one pass.
__kernel void offer(__global Pass* passes, uint count, int is_first, __global const uint* ups, __global uint* links,
                    __global Part* parts)
{
    if (get_global_id(0) >= count)
        return;
    __global Pass* pass = passes + get_global_id(0);
    for (int side = 0; side < 2; ++side)
        pass->sides[side] = is_first ? ups[pass->sides[side]] - IS_BASIN : root_of(links, pass->sides[side]);
    for (int side = 0; side < 2 && pass->sides[0] != pass->sides[1]; ++side)
        atomic_max(&parts[pass->sides[side]].pass_square, pass->square);
}

__kernel void untie(__global const Pass* passes, uint count, __global Part* parts)
{
    if (get_global_id(0) >= count)
        return;
    const Pass pass = passes[get_global_id(0)];
    for (int side = 0; side < 2 && pass.sides[0] != pass.sides[1]; ++side) {
        if (parts[pass.sides[side]].pass_square == pass.square)
            atomic_max(&parts[pass.sides[side]].pass_rank, ~pass.rank);
    }
}

// In 256ths of a pixel, rounded down.
long distance_of(uint square)
{
    const long scaled = (long)square << 16;
    long root = (long)(256 * sqrt((float)square)) - 16;
    while (root < 0 || (root + 1) * (root + 1) <= scaled)
        ++root;
    return root;
}

__kernel void cross_passes(__global const Pass* passes, uint count, __global const Part* parts, uint tolerance_256ths,
                           __global uint* links, __global uint* is_unfinished)
{
    if (get_global_id(0) >= count)
        return;
    const Pass pass = passes[get_global_id(0)];
    for (int side = 0; side < 2; ++side) {
        const Part part = parts[pass.sides[side]];
        if (part.pass_rank == ~pass.rank && distance_of(part.peak_square) - distance_of(pass.square) < tolerance_256ths) {
            join(links, pass.sides[0], pass.sides[1]);
            POKE(is_unfinished, 1);
        }
    }
}

// Tells each part's root of its peaks, and readies it for the next round.
__kernel void gather_peaks(__global Part* parts, uint count, __global uint* links, __global uint* roots)
{
    const uint basin = get_global_id(0);
    if (basin >= count)
        return;
    const uint root = roots[basin] = root_of(links, basin);
    parts[basin].pass_square = parts[basin].pass_rank = 0;
    if (root != basin && PEEK(&parts[root].peak_square) < parts[basin].peak_square)
        atomic_max(&parts[root].peak_square, parts[basin].peak_square);
    if (root != basin && PEEK(&parts[root].name) < parts[basin].name)
        atomic_max(&parts[root].name, parts[basin].name);
}

// Clears the pixels that touch a part with an earlier peak. `kept` starts as a copy of `bits`.
__kernel void cut(__global const uint* bits, LAYOUT, __global const uint* ups, __global const uint* roots,
                  __global const Part* parts, __global uint* kept)
{
    const uint pixel = LANES * get_global_id(0);
    if (pixel / 32 >= WORD_COUNT || !ANY_SET(pixel))
        return;
    const int y = pixel / PITCH;
    const Lanes own = {WORDS_AT(ups, pixel)};
    // Most pixels touch no other basin, or only one.
    Lanes most = {(Words)(0)}, least = {(Words)(~0u)};
#pragma unroll
    for (int neighbour = 0; neighbour < 8; ++neighbour) {
        const Words other = NEIGHBOURS(ups, neighbour);
        const Truths differs = other != own.all && other != 0 && own.all != 0;
        most.all = select(most.all, max(most.all, other), differs);
        least.all = select(least.all, min(least.all, other), differs);
    }
    if (!any(most.all != 0))
        return;
#define NAME_OF(entry) parts[roots[(entry) - IS_BASIN]].name
    uint cleared = 0;
    for (uint lane = 0; lane < LANES; ++lane) {
        if (most.each[lane] == 0)
            continue;
        uint earliest = NAME_OF(most.each[lane]);
        for (int neighbour = 0; neighbour < 8 && most.each[lane] != least.each[lane]; ++neighbour) {
            const uint other = y + ROW_OF(neighbour) < 0 || y + ROW_OF(neighbour) >= rows ? 0 : ups[pixel + lane + OFFSET_OF(neighbour)];
            earliest = other != 0 ? max(earliest, NAME_OF(other)) : earliest;
        }
        cleared |= (uint)(earliest > NAME_OF(own.each[lane])) << lane;
    }
    if (cleared != 0)
        atomic_and(kept + pixel / 32, ~(cleared << pixel % 32));
}
