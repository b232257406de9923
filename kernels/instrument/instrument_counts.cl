// How a followed or a sampled work-item counts what it does. The low half of a slot's first word counts the visits of
// its site.

UMAT_SHARED void umat_count(__global ulong* slot)
{
    ++slot[0];
}

static inline void umat_pass(umat_item* me, uint site)
{
    if (me->slots != 0)
        umat_count(me->slots + 2 * site);
}

// The high half counts how often the condition held, and the second word has a bit for each of its first 64 visits.
UMAT_SHARED void umat_count_branch(__global ulong* slot, bool holds)
{
    if ((uint)slot[0] < 64)
        slot[1] |= (ulong)holds << (uint)slot[0];
    slot[0] += 1 + ((ulong)holds << 32);
}

static inline bool umat_branch(umat_item* me, uint site, bool holds)
{
    if (me->slots != 0)
        umat_count_branch(me->slots + 2 * site, holds);
    return holds;
}

// The high half has the object and the size, and the second word the offsets of the first two visits.
UMAT_SHARED void umat_count_access(__global ulong* slot, uint object, uint size, ulong offset)
{
        if (slot[0] == 0)
        slot[0] = (ulong)object << 48 | (ulong)min(size, 0xffffu) << 32;
    if ((uint)slot[0] < 2)
        slot[1] |= (ulong)(uint)offset << 32 * (uint)slot[0];
    ++slot[0];
}

// The second word is a hash of all values.
UMAT_SHARED void umat_count_value(__global ulong* slot, ulong bits)
{
    slot[1] = (slot[1] ^ bits) * 1099511628211ul + 1;
    ++slot[0];
}

// The second word of a switch is a hash of the cases that were run.
static inline void umat_case(umat_item* me, uint site, uint label)
{
    if (me->slots != 0)
        me->slots[2 * site + 1] = (me->slots[2 * site + 1] ^ label) * 1099511628211ul;
}

// A site keeps its first UMAT_KEPT values and its last, with a word for each lane.
UMAT_SHARED __global ulong* umat_value_place(umat_item* me, uint site, uint at, uint lanes)
{
    return umat_part(me->log, me->log->valuesAt + at + lanes * min(me->slots[2 * site]++, (ulong)UMAT_KEPT));
}

#define UMAT_STORE(value, index, place) ((place)[index] = (value))
#define UMAT_STORE2 vstore2
#define UMAT_STORE3 vstore3
#define UMAT_STORE4 vstore4
#define UMAT_STORE8 vstore8
#define UMAT_STORE16 vstore16

// The Rewriter uses each of these macros for the types that it meets. `width` is empty for a scalar, and `bits` is the
// unsigned type of a lane's size.
#define UMAT_NOTED(type, width, lanes, bits) \
    static inline type##width umat_noted_##type##width(umat_item* me, uint site, uint at, type##width value) { \
        if (me->slots != 0) \
            UMAT_STORE##width(convert_ulong##width(as_##bits##width(value)), 0, umat_value_place(me, site, at, lanes)); \
        return value; \
    }

#define UMAT_HASHED(type, width, lanes, bits) \
    UMAT_SHARED void umat_hash_##type##width(__global ulong* slot, type##width value) { \
        const union { type##width whole; bits parts[lanes]; } all = {value}; \
        ulong sum = 0; \
        for (int lane = 0; lane < lanes; ++lane) \
            sum = sum * 31 + all.parts[lane]; \
        umat_count_value(slot, sum); \
    } \
    static inline type##width umat_hashed_##type##width(umat_item* me, uint site, type##width value) { \
        if (me->slots != 0) \
            umat_hash_##type##width(me->slots + 2 * site, value); \
        return value; \
    }

// The picture of an expression starts as zeros and holds the inverted bits of floats, so that 0 stands for no value.
#define UMAT_DRAWN(type, width, lanes, bits) \
    static inline void umat_drawn_##type##width(umat_item* me, type##width value) { \
        __global uint* place = (__global uint*)umat_part(me->log, me->log->valuesAt) + (size_t)me->index * lanes; \
        if (*place == 0) \
            UMAT_STORE##width(~min(as_uint##width(convert_float##width(value)), 0xfffffffeu), 0, place); \
    }
