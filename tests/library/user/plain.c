// Counts the objects of a file through the C interface alone.
#include <stdio.h>
#include <umatscope/umatscope.h>

int main(int count, char** words) {
    const struct UMatScopeChainOrder order = {.options = "--before blur:1 --thresh otsu --after split"};
    struct UMatScopeChain* chain = NULL;
    struct UMatScopeResult* result = NULL;
    double objects = 0;
    const int failed = count != 2 || umatscopeOpenChain(&order, &chain) ||
                       umatscopeRunFile(chain, words[1], 1, &result) ||
                       umatscopeNumber(result, UMatScopeCount, &objects);
    printf("%g objects%s\n", objects, umatscopeError());
    umatscopeFreeResult(result);
    umatscopeCloseChain(chain);
    return failed;
}
