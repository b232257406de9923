#include "tests/watched/Child.h"

#include <fcntl.h>
#include <io.h>
#include <process.h>

#include <cstdlib>

/// Lines end as they do on Linux.
const int usualMode = _setmode(1, _O_BINARY);

void sampleInChild(void (* /*forked*/)()) {
    _spawnl(_P_WAIT, _pgmptr, "watched", "sample", nullptr);
}
