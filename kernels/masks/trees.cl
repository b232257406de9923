// Sets that many work-items join at once. runs.cl goes in front of it.
//
// A member's link says how many members before it its parent lies, and is 0 for a root.

// On its way it links each member to its grandparent, which keeps the trees flat.
uint root_of(__global uint* links, uint member)
{
    for (uint up = PEEK(links + member); up != 0;) {
        const uint further = PEEK(links + member - up);
        if (further != 0)
            POKE(links + member, up + further);
        member -= up;
        up = further;
    }
    return member;
}

void join(__global uint* links, uint first, uint second)
{
    for (;;) {
        first = root_of(links, first);
        second = root_of(links, second);
        if (first == second)
            return;
        const uint later = max(first, second);
        const uint link = atomic_cmpxchg(links + later, 0, abs_diff(first, second));
        if (link == 0)
            return;
        // Another work-item came first. OpenCL 1.2 does not promise that a plain read shows its link.
        first = min(first, second);
        second = later - link;
    }
}
