// What the kernels on a labelled mask share. mask.cl goes in front of it.
//
// A run is a stretch of set pixels in a row. Runs are numbered in reading order, so a pixel's run follows from how
// many runs start before it: `bases` has that for each block of words, and `ranks` for each word within its block.
//
// In front of the runs' bases stand three counts: the runs that may be used, all runs, and the objects. No run may be
// used if a buffer was too small for either, and the host then labels again with more room.
//
// Build options:
//   SERIAL         for CPUs: a work-group is one work-item
//   ATOMIC_PEEKS   for Oclgrind, which cannot know that a plain access may race with atomics here

#define BLOCK 1024
#define RUNS __global const uint* bits, __global const ushort* ranks, __global const uint* bases
#define COUNTS 3
#define USABLE_RUNS bases[0]
#define RANK(index) (bases[COUNTS + (index) / BLOCK] + ranks[index])

// For values that other work-items change, where one that is out of date costs only time.
#ifdef ATOMIC_PEEKS
#define PEEK(address) atomic_or(address, 0)
#define POKE(address, value) atomic_xchg(address, value)
#else
#define PEEK(address) (*(volatile __global uint*)(address))
#define POKE(address, value) (PEEK(address) = (value))
#endif

// The pixels whose left neighbour is set. The word must not be the first of all, which is in a margin.
uint after_set(__global const uint* bits, uint index)
{
    return bits[index] << 1 | bits[index - 1] >> 31;
}

uint lowest_bit(uint word)
{
    return word & -word;
}

// Takes the leftmost stretch of set bits out of `word`.
uint take_stretch(uint* word)
{
    const uint stretch = *word & ~(*word + lowest_bit(*word));
    *word ^= stretch;
    return stretch;
}

// The run of the leftmost stretch of a word that has one. The other stretches have the runs that follow.
#define FIRST_RUN(index) (RANK(index) - (bits[index] & after_set(bits, index) & 1))

