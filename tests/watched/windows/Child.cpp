#include "tests/watched/Child.h"

#include <process.h>

#include <cstdlib>

void sampleInChild(void (* /*forked*/)()) {
    _spawnl(_P_WAIT, _pgmptr, "watched", "sample", nullptr);
}
