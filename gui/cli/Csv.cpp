#include "gui/cli/Csv.h"

namespace umatscope {

QString textCell(QString text) {
    if (!text.isEmpty() && QString("=+-@\t\r").contains(text.front()))
        text.prepend('\'');
    return '"' + text.replace('"', "\"\"") + '"';
}

} // namespace umatscope
