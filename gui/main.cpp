#include "engine/own/helper/HelperMain.h"
#include "gui/Application.h"

int main(int argc, char** argv) {
    umatscope::becomeHelperIfAsked(argc, argv);
    return static_cast<int>(umatscope::runApplication(argc, argv));
}
