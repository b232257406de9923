#include "gui/Application.h"

int main(int argc, char** argv) {
    return static_cast<int>(umatscope::runApplication(argc, argv));
}
