// QProcess starts a child with a clone() that shares the parent's memory. ThreadSanitizer takes each clone() for a
// fork, and so resets the parent's state where it means the child's. It then reports races on data that locks guard.
// This gives the child memory of its own.

#include <dlfcn.h>
#include <linux/sched.h>

extern "C" int clone(int (*run)(void*), void* stack, int flags, void* argument, int* parentsHandle, void* storage,
                     int* childsId) {
    const auto next = reinterpret_cast<decltype(&clone)>(dlsym(RTLD_NEXT, "clone"));
    return next(run, stack, flags & ~(CLONE_VM | CLONE_VFORK), argument, parentsHandle, storage, childsId);
}
