// The host puts this text in front of every kernel but one:
// threshold.cl stands alone, since users edit and save it.

#ifdef DOUBLE_SUPPORT
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

// Clang warns about the calling convention of vectors wider than the CPU's, and PoCL prints that on the terminal.
#ifdef __has_warning
#if __has_warning("-Wpsabi")
#pragma clang diagnostic ignored "-Wpsabi"
#endif
#endif

#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)
// Such as uchar16 for VECTOR(uchar, 16), and a conversion to it.
#define VECTOR(type, lanes) JOIN(type, lanes)
#define CONVERT_TO(type, lanes) JOIN(convert_, VECTOR(type, lanes))

// A vector from or to a global address that need not be aligned. PoCL's vload fetches it in pieces of 4 or 8 bytes.
#if defined(__clang__) && (defined(__x86_64__) || defined(__aarch64__))
#define LOAD_AT(type, lanes, address) \
    ({ typedef VECTOR(type, lanes) Loose __attribute__((aligned(1))); *(__global const Loose*)(address); })
#define STORE_AT(type, lanes, address, value) \
    ({ typedef VECTOR(type, lanes) Loose __attribute__((aligned(1))); *(__global Loose*)(address) = (value); })
#else
#define STORE_AT(type, lanes, address, value) JOIN(vstore, lanes)(value, 0, address)
#define LOAD_AT(type, lanes, address) JOIN(vload, lanes)(0, address)
#endif

// Starts to fetch a cache line for a CPU, which does not foresee a walk down the rows. PoCL's own `prefetch` does nothing.
#if defined(__clang__) && (defined(__x86_64__) || defined(__aarch64__))
#define FETCH_AHEAD(address) __builtin_prefetch((const void*)(size_t)(address))
#else
#define FETCH_AHEAD(address)
#endif

// A CPU reads a cache line before it writes to it. A non-temporal store saves that read.
#if defined(__has_builtin) && (defined(__x86_64__) || defined(__aarch64__))
#if __has_builtin(__builtin_nontemporal_store)
#define STREAM(value, address) __builtin_nontemporal_store(value, address)
#endif
#endif
#ifndef STREAM
#define STREAM(value, address) (*(address) = (value))
#endif
