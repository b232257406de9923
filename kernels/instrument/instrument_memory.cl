// How a work-item watches its accesses. Each pointer has a umat_origin beside it, which says what it may point into.

enum { UMAT_READS = 1, UMAT_WRITES = 2, UMAT_ATOMIC = 4, UMAT_WITHOUT_VALUE = 8 };
enum { UMAT_READ_ONLY = 1, UMAT_STARTS_UNSET = 2, UMAT_LOST = 4, UMAT_LINEAR = 8, UMAT_NORMALISED = 16, UMAT_NO_BORDER = 32 };
enum { UMAT_NO_OBJECT = 0xffff, UMAT_INNER_ARRAY = 0xfffe };

typedef struct {
    size_t base, bytes;
    // Two for each of the first bytes of shared memory: the latest write, and a read.
    __global ulong* cells;
    // For private memory that starts unset: which of its bytes have been written.
    __private uchar* set;
    // Of an image. The step is 0 unless its rows have gaps. The inverse is 2^32 over the step. An image2d_t has its pixel as its row.
    uint step, rowBytes, inverse;
    uint watchedBytes;
    ushort object, flags;
} umat_origin;

static inline umat_origin umat_object(size_t base, size_t bytes, uint object, uint flags, __private uchar* set)
{
    const umat_origin origin = {base, bytes, 0, set, 0, 0, 0, 0, object, flags};
    return origin;
}

static inline umat_origin umat_anywhere(uint flags)
{
    return umat_object(0, ~(size_t)0, UMAT_NO_OBJECT, flags, 0);
}

static inline umat_origin umat_local(umat_item* me, size_t base, size_t bytes, uint object)
{
    umat_origin origin = umat_object(base, bytes, object, UMAT_STARTS_UNSET, 0);
    if (me->groupCells != 0 && me->localBytes + bytes <= me->log->localBytes) {
        origin.cells = me->groupCells + 2 * me->localBytes;
        origin.watchedBytes = bytes;
    }
    me->localBytes += bytes;
    return origin;
}

static inline __global umat_argument* umat_argument_at(umat_item* me, uint index)
{
    return (__global umat_argument*)umat_part(me->log, me->log->argumentsAt) + index;
}

static inline umat_origin umat_passed(umat_item* me, uint index, size_t address)
{
    __global umat_argument* argument = umat_argument_at(me, index);
    if (argument->address != address)
        argument->address = address;
    umat_origin origin = umat_object(address + argument->offset, argument->bytes, index, argument->flags, 0);
    origin.step = (uint)argument->step;
    origin.inverse = argument->step >> 32;
    origin.rowBytes = argument->rowBytes;
    origin.watchedBytes = argument->watchedBytes;
    origin.cells = argument->cellsAt != 0 ? umat_part(me->log, argument->cellsAt) : 0;
    return origin;
}

// For a global pointer that has come out of memory or out of a function. One into no buffer gets no bytes.
UMAT_SHARED uint umat_owner(umat_item* me, size_t address)
{
    for (uint index = 0; index < me->log->argumentCount; ++index) {
        __global umat_argument* argument = umat_argument_at(me, index);
        if (argument->address != 0 && address - argument->address < argument->offset + argument->bytes)
            return index;
    }
    return UMAT_NO_OBJECT;
}

static inline umat_origin umat_found(umat_item* me, umat_origin from, size_t address)
{
    if (!(from.flags & UMAT_LOST))
        return from;
    const uint owner = umat_owner(me, address);
    return owner == UMAT_NO_OBJECT ? umat_object((size_t)me->log, 0, owner, 0, 0)
                                   : umat_passed(me, owner, umat_argument_at(me, owner)->address);
}

static inline size_t umat_coming_from(size_t address, umat_origin from, __private umat_origin* kept)
{
    *kept = from;
    return address;
}

// A cell has 28 bits for a work-item's ordinal plus 1, 12 for the barriers that it had passed, one for an atomic function,
// 15 for the site and 8 for the byte that was written.
static inline ulong umat_cell(umat_item* me, uint site, uint how)
{
    return (ulong)(me->ordinal + 1) << 36 | (ulong)min(me->barriers, 4095u) << 24 | (how & UMAT_ATOMIC ? 1 << 23 : 0) |
           (site & 0x7fff) << 8;
}

// Whether nothing orders that access against one that this work-item makes now.
static inline bool umat_is_unordered(umat_item* me, ulong cell)
{
    const uint other = (uint)(cell >> 36) - 1;
    return cell != 0 && other != me->ordinal &&
           ((cell >> 24 & 4095) == me->barriers ? me->barriers != 4095 : other / me->groupSize != me->ordinal / me->groupSize);
}

static inline void umat_fill(umat_item* me, uint space, size_t address)
{
    // A lane of these bytes is neither small nor a NaN.
    const uchar filling = me->log->filling != 0 ? 0x43 : 0;
    if (space == UMAT_PRIVATE)
        *(__private uchar*)address = filling;
    else if (space == UMAT_LOCAL)
        *(__local uchar*)address = filling;
    else
        *(__global uchar*)address = filling;
}

UMAT_SHARED void umat_watch_read(umat_item* me, uint site, uint how, uint space, size_t address, uint size,
                                 volatile __global ulong* cells, uint object, bool startsUnset)
{
    ulong rival = 0;
    bool isUnset = false;
    for (uint byte = 0; byte < size; ++byte) {
        if (!(how & UMAT_ATOMIC) && !umat_is_unordered(me, cells[2 * byte + 1]))
            cells[2 * byte + 1] = umat_cell(me, site, how);
        const ulong written = cells[2 * byte];
        if (written == 0 && startsUnset) {
            isUnset = true;
            umat_fill(me, space, address + byte);
        } else if (!(how & UMAT_ATOMIC) && umat_is_unordered(me, written)) {
            rival = written;
        }
    }
    if (isUnset)
        umat_report(me, site, UMAT_UNSET, 0, object);
    if (rival != 0)
        umat_report(me, site, UMAT_RACE, rival >> 8 & 0x7fff, 0);
}

// Gives the cell of an access that races with this write, or 0. Two writes of the same byte do not race.
UMAT_SHARED ulong umat_write_cell(umat_item* me, volatile __global ulong* cells, ulong mine)
{
#ifdef cl_khr_int64_base_atomics
    const ulong written = atom_xchg(cells, mine);
    const ulong read = cells[1];
    const bool agrees = ((written ^ mine) & 0x8000ff) == 0;
    return !agrees && umat_is_unordered(me, written) ? written : umat_is_unordered(me, read) ? read : 0;
#else
    return 0;
#endif
}

UMAT_SHARED void umat_watch_write(umat_item* me, uint site, uint how, uint size, __private const uchar* value)
{
    ulong rival = 0;
    for (uint byte = 0; byte < size; ++byte)
        rival = max(rival, umat_write_cell(me, me->cells + 2 * byte, umat_cell(me, site, how) | (value != 0 ? value[byte] : 0)));
    if (rival != 0)
        umat_report(me, site, UMAT_RACE, rival >> 8 & 0x7fff, 0);
}

// PoCL keeps a private array for each work-item of a group, unless it lies in a function that is not inlined.
#define UMAT_STORED(type, width, lanes, bits) \
    UMAT_SHARED void umat_store_##type##width(umat_item* me, uint site, type##width value) { \
        umat_watch_write(me, site, 0, lanes * sizeof(type), (__private const uchar*)&value); \
    } \
    static inline void umat_stored_##type##width(umat_item* me, uint site, type##width value) { \
        if (me->cells != 0) \
            umat_store_##type##width(me, site, value); \
    }

UMAT_SHARED void umat_watch_private(umat_item* me, uint site, uint how, size_t address, uint size, __private uchar* set,
                                    uint object)
{
    bool isUnset = false;
    for (uint byte = 0; byte < size; ++byte) {
        if ((how & UMAT_READS) && set[byte] == 0) {
            isUnset = true;
            umat_fill(me, UMAT_PRIVATE, address + byte);
        }
        set[byte] |= how & UMAT_WRITES;
    }
    if (isUnset)
        umat_report(me, site, UMAT_UNSET, 0, object);
}

UMAT_SHARED void umat_clear(__private uchar* set, uint size)
{
    for (uint byte = 0; byte < size; ++byte)
        set[byte] = 0;
}

UMAT_SHARED void umat_stray(umat_item* me, uint site, uint fault, long value, uint object)
{
    umat_report(me, site, fault, convert_int_sat(value), object);
    me->hasFailed = true;
    me->cells = 0;
}

// The four sums are the visits, the object, the offsets and the rows.
UMAT_SHARED void umat_sum_rows(umat_item* me, uint site, uint object, uint offset, uint step)
{
    __global uint* sums = (__global uint*)umat_part(me->log, me->log->rowSumsAt + 2 * (me->index * me->log->siteCount + site));
    ++sums[0];
    sums[1] = object;
    sums[2] += offset;
    sums[3] += offset / step;
}

// Watches an access to `size` bytes that lie `skipped` bytes after an address, and gives the address to use in its place.
static inline __attribute__((always_inline)) size_t umat_watch(umat_item* me, uint site, uint how, uint space, size_t address, umat_origin origin,
                             uint skipped, uint size, uint alignment)
{
#ifdef UMAT_COSTS
    if (me->slots != 0) {
        const umat_origin from = umat_found(me, origin, address);
        umat_count_access(me->slots + 2 * site, from.object, size, address + skipped - from.base);
    }
#else
    const umat_origin from = umat_found(me, origin, address + skipped);
    const size_t offset = address + skipped - from.base;
    uint column = offset - (uint)((ulong)(uint)offset * from.inverse >> 32) * from.step;
    column -= column >= from.step ? from.step : 0;
    const bool isOutside = offset > from.bytes || size > from.bytes - offset || (from.step != 0 && column + size > from.rowBytes);
    const bool spoilsSource = (how & UMAT_WRITES) && (from.flags & UMAT_READ_ONLY);
    if (isOutside || spoilsSource || (address & (alignment - 1)) != 0) {
        umat_stray(me, site, spoilsSource ? UMAT_WRITES_SOURCE : isOutside ? UMAT_OUTSIDE : UMAT_MISALIGNED,
                                      (ptrdiff_t)offset, from.object);
        if ((how & UMAT_WRITES) && skipped + size <= sizeof(ulong16))
            return space == UMAT_GLOBAL ? (size_t)me->log : me->dumps[space & 1];
        return (from.object == UMAT_NO_OBJECT && from.base == 0 ? address : from.base) & ~(size_t)(alignment - 1);
    }
#ifdef UMAT_SUMS_ROWS
    if (space == UMAT_GLOBAL && from.rowBytes != 0 && me->index < me->log->summedItems)
        umat_sum_rows(me, site, from.object, offset, max(from.step, from.rowBytes));
#endif
    const bool tracksUnset = UMAT_TRACKED_SPACES >> space & 1;
    if (space == UMAT_PRIVATE && tracksUnset && from.set != 0)
        umat_watch_private(me, site, how, address + skipped, size, from.set + offset, from.object);
    const bool isWatched = (space == UMAT_LOCAL || space == UMAT_GLOBAL) && offset + size <= from.watchedBytes;
        if (isWatched)
        me->barriers = space == UMAT_LOCAL ? me->localBarriers : me->globalBarriers;
if (isWatched && (how & UMAT_READS))
        umat_watch_read(me, site, how, space, address + skipped, size, from.cells + 2 * offset, from.object,
                        tracksUnset && (from.flags & UMAT_STARTS_UNSET));
    if (how & UMAT_WRITES)
        me->cells = isWatched ? from.cells + 2 * offset : 0;
    if (isWatched && (how & UMAT_WITHOUT_VALUE))
        umat_watch_write(me, site, how, size, 0);
#endif
    return address;
}

#ifdef UMAT_MANY_ACCESSES
// A call takes longer to run, and far less time to compile. An origin that is passed whole would be one more private
// array at each site.
UMAT_SHARED size_t umat_watch_shared(umat_item* me, uint site, uint how, uint space, size_t address, uint skipped, uint size,
                                     uint alignment, size_t base, size_t bytes, __global ulong* cells, __private uchar* set,
                                     uint4 rows, uint object, uint flags)
{
    const umat_origin origin = {base, bytes, cells, set, rows.x, rows.y, rows.z, rows.w, object, flags};
    return umat_watch(me, site, how, space, address, origin, skipped, size, alignment);
}

static inline __attribute__((always_inline)) size_t umat_at(umat_item* me, uint site, uint how, uint space, size_t address,
                                                            umat_origin from, uint skipped, uint size, uint alignment)
{
    return umat_watch_shared(me, site, how, space, address, skipped, size, alignment, from.base, from.bytes, from.cells, from.set,
                             (uint4)(from.step, from.rowBytes, from.inverse, from.watchedBytes), from.object, from.flags);
}
#else
#define umat_at umat_watch
#endif

// For a vector, or an array inside an array or a struct, which an index can leave without leaving the whole.
static inline long umat_index(umat_item* me, uint site, long index, ulong extent)
{
    if ((ulong)index < extent)
        return index;
    umat_stray(me, site, UMAT_OUTSIDE, index, UMAT_INNER_ARRAY);
    return 0;
}

// The value of a report is 1 for integers through a linear filter, and 2 for whole coordinates that a sampler cannot take.
static inline void umat_use_sampler(umat_item* me, uint site, umat_origin sampler, bool readsIntegers, bool isWhole)
{
    if (readsIntegers && (sampler.flags & UMAT_LINEAR))
        umat_miscalculate(me, site, 1, false);
    else if (isWhole && (sampler.flags & (UMAT_LINEAR | UMAT_NORMALISED)))
        umat_miscalculate(me, site, 2, false);
}

// Tells whether a pixel of an image2d_t may be accessed.
static inline bool umat_pixel(umat_item* me, uint site, int2 place, int2 size, umat_origin image, bool hasBorder)
{
#ifdef UMAT_COSTS
    if (me->slots != 0)
        umat_count_access(me->slots + 2 * site, image.object, image.rowBytes, 0);
#else
    if (!hasBorder && ((uint)place.x >= (uint)size.x || (uint)place.y >= (uint)size.y)) {
        umat_stray(me, site, UMAT_OUTSIDE, 0, image.object);
        return false;
    }
#endif
    return true;
}
