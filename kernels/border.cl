// The row or column that stands in for one beyond the border. With REFLECT the image is mirrored without repeating its
// edge, and otherwise the edge is repeated.
int inside(long index, int length)
{
#ifdef REFLECT
    if (index >= 0 && index < length)
        return (int)index;
    const uint period = max(2 * (uint)length - 2, 1u);
    const uint phase = (uint)abs(index) % period;
    return min(phase, period - phase);
#else
    return (int)clamp(index, 0L, length - 1L);
#endif
}

