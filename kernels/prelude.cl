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
