// The first part of what goes in front of a user's kernel when the Rewriter makes a copy of it that watches itself. That
// kernel takes the log as its first argument, and hands each of its functions a umat_item.
// engine/userkernel/instrument/InstrumentLog.h mirrors the two structs of the log and the numbers.

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#ifdef cl_khr_int64_base_atomics
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#endif

// A kernel has hundreds of sites, and would take long to compile if each held these functions. They must not ask for a
// work-item's ids, since PoCL inlines whatever does. They are not static, since the optimiser would then move the address
// of a local array into them, which PoCL sets right only in the kernel.
#define UMAT_SHARED __attribute__((noinline))

// The vectoriser of Intel's CPU runtime gets the copy's arithmetic wrong, so that sound kernels would seem to overflow.
#ifdef cl_intel_vec_len_hint
#pragma OPENCL EXTENSION cl_intel_vec_len_hint : enable
#define UMAT_ENTRY __attribute__((intel_vec_len_hint(1)))
#else
#define UMAT_ENTRY
#endif

enum { UMAT_PRIVATE, UMAT_LOCAL, UMAT_GLOBAL };
enum { UMAT_OUTSIDE, UMAT_WRITES_SOURCE, UMAT_MISALIGNED, UMAT_RACE, UMAT_UNSET, UMAT_NAN, UMAT_OF_SITE, UMAT_FAULTS };
enum { UMAT_VOTES = 128, UMAT_WARP = 32 };

// Each name that ends in "At" counts words from the start of the log, and is 0 for a part that the log lacks.
typedef struct {
    // A stray write to global memory lands here.
    ulong16 dump;
    // The one work-item that reports, counted from 1, or 0 for all.
    ulong followed;
    // What an unset number holds, and if `replacesNan` is set, what a new NaN turns into.
    ulong filling, replacesNan;
    ulong argumentCount, argumentsAt;
    // Three words for each fault of each site, and one byte for each work-item with a bit for each fault.
    ulong reportsAt, marksAt;
    // Two cells for each byte of the local memory of the first and the last groups.
    ulong localCellsAt, localBytes, watchedGroups;
    ulong votesAt, votingGroups;
    // Two words for each site, for the followed work-item or for each one of the sampled warps.
    ulong slotsAt, siteCount, sampledWarps;
    ulong valuesAt;
    // Two words for each site of each of the first work-items, which sum the rows that it accesses there.
    ulong rowSumsAt, summedItems;
    // The kernel sets this one.
    ulong groups;
} umat_log;

// What one argument of the kernel stands for. The kernel sets the address of a buffer.
typedef struct {
    ulong address, offset, bytes, step, rowBytes, flags, cellsAt, watchedBytes;
} umat_argument;

typedef struct {
    __global umat_log* log;
    // Its place in reading order, and among the work-items counted group by group.
    uint index, ordinal;
        uint groupSize, votesCast, localBytes;
    // The barriers that it has passed for each kind of memory, and for that of the access at hand.
    uint localBarriers, globalBarriers, barriers;
    // What goes wrong in its arithmetic after that only follows from the first mistake.
    bool hasFailed;
    bool hasMetNan;
    __global ulong* groupCells;
    volatile __global uint* votes;
    // The cells of the bytes that it is about to write, or null.
    __global ulong* cells;
    // Null unless it is followed or sampled.
    __global ulong* slots;
    // Where its stray writes to private and to local memory land.
    size_t dumps[2];
} umat_item;

static inline __global ulong* umat_part(__global umat_log* log, ulong at)
{
    return (__global ulong*)log + at;
}

// The warps are sampled one from each stretch, at places that follow no pattern of an image.
static inline __global ulong* umat_sample(__global umat_log* log, uint group, uint groups, uint member, uint groupSize)
{
    const uint perGroup = (groupSize + UMAT_WARP - 1) / UMAT_WARP;
    const uint warp = group * perGroup + member / UMAT_WARP;
    const uint every = (groups * perGroup - 1) / (uint)log->sampledWarps + 1;
    const uint stretch = warp / every;
    const uint mixed = (stretch + 1) * 2654435761u;
    if (((mixed ^ mixed >> 15) * 2246822519u >> 8) % every != warp % every)
        return 0;
    return umat_part(log, log->slotsAt + 2 * log->siteCount * (stretch * UMAT_WARP + member % UMAT_WARP));
}

static inline void umat_begin(umat_item* me, __global umat_log* log)
{
    uint index = 0, group = 0, groups = 1, member = 0, groupSize = 1;
#define UMAT_AXIS(axis) \
    index = index * get_global_size(axis) + get_global_id(axis) - get_global_offset(axis); \
    group = group * get_num_groups(axis) + get_group_id(axis); \
    member = member * get_local_size(axis) + get_local_id(axis); \
    groups *= get_num_groups(axis); \
    groupSize *= get_local_size(axis);
    UMAT_AXIS(2) UMAT_AXIS(1) UMAT_AXIS(0)
    me->log = log;
    me->index = index;
    me->ordinal = group * groupSize + member;
    me->groupSize = groupSize;
        me->localBarriers = me->globalBarriers = me->votesCast = me->localBytes = 0;
    me->hasFailed = me->hasMetNan = false;
    me->cells = 0;
    const uint watched = (uint)log->watchedGroups, fromEnd = groups - 1 - group;
    const uint seat = group < watched / 2 ? group : fromEnd < watched - watched / 2 ? watched / 2 + fromEnd : watched;
    me->groupCells = seat < watched ? umat_part(log, log->localCellsAt + 2 * log->localBytes * seat) : 0;
    me->votes = group < log->votingGroups ? (__global uint*)umat_part(log, log->votesAt) + group * UMAT_VOTES : 0;
#ifdef UMAT_COSTS
    me->slots = umat_sample(log, group, groups, member, groupSize);
#else
    me->slots = log->followed == index + 1 ? umat_part(log, log->slotsAt) : 0;
#endif
    if (index == 0)
        log->groups = groups;
}

static inline ulong umat_swap_if(volatile __global ulong* word, ulong expected, ulong wanted)
{
#ifdef cl_khr_int64_base_atomics
    return atom_cmpxchg(word, expected, wanted);
#else
    *word = wanted;
    return expected;
#endif
}

// A report has a count, the first work-item in reading order with its value, and the object that was accessed.
UMAT_SHARED void umat_report(umat_item* me, uint site, uint fault, int value, uint object)
{
    __global umat_log* log = me->log;
    if (log->followed != 0 && log->followed != me->index + 1)
        return;
    volatile __global ulong* report = umat_part(log, log->reportsAt + 3 * (site * UMAT_FAULTS + fault));
    if (*(volatile __global uint*)report < 0x80000000u)
        atomic_inc((volatile __global uint*)report);
    const ulong mine = (ulong)~me->index << 32 | (uint)value;
    for (ulong seen = report[1]; seen >> 32 < mine >> 32; seen = report[1]) {
        if (umat_swap_if(report + 1, seen, mine) == seen)
            report[2] = object;
    }
    if (log->marksAt != 0)
        ((__global uchar*)umat_part(log, log->marksAt))[me->index] |= 1 << fault;
}

UMAT_SHARED void umat_miscalculate(umat_item* me, uint site, int value, bool spoilsTheRest)
{
    if (!me->hasFailed)
        umat_report(me, site, UMAT_OF_SITE, value, 0);
    me->hasFailed |= spoilsTheRest;
}

// Tells whether the NaN is to be replaced.
UMAT_SHARED bool umat_make_nan(umat_item* me, uint site)
{
    if (me->hasMetNan || me->hasFailed)
        return false;
    umat_report(me, site, UMAT_NAN, 0, 0);
        return !(me->hasFailed = me->log->replacesNan == 0);
}

static inline void umat_fence(umat_item* me, uint flags)
{
    me->localBarriers += (flags & CLK_LOCAL_MEM_FENCE) != 0;
    me->globalBarriers += (flags & CLK_GLOBAL_MEM_FENCE) != 0;
}

// A condition on which a barrier depends. All of a group follow the first that comes here, so that none hangs.
UMAT_SHARED bool umat_vote(umat_item* me, uint site, bool holds)
{
    if (me->votes == 0 || me->votesCast >= UMAT_VOTES)
        return holds;
    volatile __global uint* ballot = me->votes + me->votesCast++;
    const uint first = *ballot != 0 ? *ballot : atomic_cmpxchg(ballot, 0u, 1u + holds);
    if (first == 0 || first == 1u + holds)
        return holds;
    umat_miscalculate(me, site, 0, true);
    return !holds;
}
