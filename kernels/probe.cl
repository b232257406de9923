// Goes in front of a user's kernel that is probed. The kernel and its functions get `umat_log` as their first argument.
// Every name starts with umat_, since the user's build options can define any other.
//
// The log starts with eight words:
//   0 to 2   the work-item to follow, or with UMAT_PICTURE the first one
//   3 to 5   the work-items of the picture
//   6, 7     the lanes that the picture has room for, and those that its expression has
// With UMAT_PICTURE, 32 bits for each lane of each work-item follow. Otherwise each site has a slot: its count, its type,
// its lanes, and the bits of its first UMAT_KEPT values and of its last.

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#define UMAT_LOG __global ulong* umat_log
#define UMAT_ANY static inline __attribute__((overloadable))

// For functions that only a macro defines, and that so have no log.
enum { umat_log = 0 };

#ifdef UMAT_PICTURE

static inline __global uint* umat_place(UMAT_LOG)
{
    ulong umat_index = 0;
    for (int umat_axis = 2; umat_axis >= 0; --umat_axis) {
        const ulong umat_id = get_global_id(umat_axis) - umat_log[umat_axis];
        if (umat_id >= umat_log[3 + umat_axis])
            return 0;
        umat_index = umat_index * umat_log[3 + umat_axis] + umat_id;
    }
    return (__global uint*)(umat_log + 8) + umat_index * umat_log[6];
}

// The picture starts with all bits set, which is a NaN that no value is stored as.
static inline bool umat_is_due(UMAT_LOG)
{
    return umat_log != 0 && umat_place(umat_log) != 0 && *umat_place(umat_log) == 0xffffffffu;
}

// `width` is empty for a scalar.
#define UMAT_NOTE(type, width, lanes, code, verb, bits) \
    UMAT_ANY void umat_note(UMAT_LOG, int umat_site, type##width umat_value) { \
        umat_log[7] = lanes; \
        if (lanes <= umat_log[6]) \
            UMAT_STORE##width(min(as_uint##width(convert_float##width(umat_value)), 0xfffffffeu), 0, umat_place(umat_log)); \
    }
#define UMAT_POINTER(space) \
    UMAT_ANY void umat_note(UMAT_LOG, int umat_site, const volatile space void* umat_value) { umat_log[7] = 255; }

#else

static inline bool umat_is_due(UMAT_LOG)
{
    return umat_log != 0 && get_global_id(0) == umat_log[0] && get_global_id(1) == umat_log[1] &&
           get_global_id(2) == umat_log[2];
}

// Counts a site's value, and gives the place for its lanes. It is never inlined, since a kernel with a hundred sites would
// take seconds to compile.
static __attribute__((noinline)) __global ulong* umat_place(UMAT_LOG, int umat_site, int umat_type, int umat_lanes)
{
    __global ulong* umat_slot = umat_log + 8 + (size_t)umat_site * (3 + (UMAT_KEPT + 1) * 16);
    umat_slot[1] = umat_type;
    umat_slot[2] = umat_lanes;
    return umat_slot + 3 + min(umat_slot[0]++, (ulong)UMAT_KEPT) * 16;
}

// No private array may serve here: PoCL keeps one for each site and each work-item of a group on the stack.
#define UMAT_NOTE(type, width, lanes, code, verb, bits) \
    UMAT_ANY void umat_note(UMAT_LOG, int umat_site, type##width umat_value) { \
        UMAT_STORE##width(convert_ulong##width(verb##_##bits##width(umat_value)), 0, umat_place(umat_log, umat_site, code, lanes)); \
    }
#define UMAT_POINTER(space) \
    UMAT_ANY void umat_note(UMAT_LOG, int umat_site, const volatile space void* umat_value) { \
        umat_place(umat_log, umat_site, 0, 0); \
    }

#endif

#define UMAT_STORE(value, index, place) ((place)[index] = (value))
#define UMAT_STORE2 vstore2
#define UMAT_STORE3 vstore3
#define UMAT_STORE4 vstore4
#define UMAT_STORE8 vstore8
#define UMAT_STORE16 vstore16

#define UMAT_TYPE(type, code, verb, bits) \
    UMAT_NOTE(type, , 1, code, verb, bits) UMAT_NOTE(type, 2, 2, code, verb, bits) UMAT_NOTE(type, 3, 3, code, verb, bits) \
    UMAT_NOTE(type, 4, 4, code, verb, bits) UMAT_NOTE(type, 8, 8, code, verb, bits) UMAT_NOTE(type, 16, 16, code, verb, bits)

// The codes are those of ValueKind in engine/userkernel/probing/LineNotes.cpp.
UMAT_TYPE(char, 0, convert, long) UMAT_TYPE(uchar, 1, convert, ulong)
UMAT_TYPE(short, 0, convert, long) UMAT_TYPE(ushort, 1, convert, ulong)
UMAT_TYPE(int, 0, convert, long) UMAT_TYPE(uint, 1, convert, ulong)
UMAT_TYPE(long, 0, convert, long) UMAT_TYPE(ulong, 1, convert, ulong)
UMAT_TYPE(float, 2, as, uint)
#ifdef cl_khr_fp64
UMAT_TYPE(double, 3, as, ulong)
#endif
UMAT_POINTER(__global) UMAT_POINTER(__local) UMAT_POINTER(__constant) UMAT_POINTER(__private)

// The two ways of a condition count at two sites, one after the other.
static inline bool umat_branch(UMAT_LOG, int umat_site, bool umat_holds)
{
    if (umat_is_due(umat_log))
        umat_note(umat_log, umat_site + (umat_holds ? 0 : 1), 0);
    return umat_holds;
}
