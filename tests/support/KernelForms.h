#pragma once

#include "engine/image/Image.h"

#include <QStringList>

namespace umatscope::test {

/// The kernels of tests/data/kernels/forms.cl.
QStringList kernelForms();

/// What the kernel of that name gives for an RGB image of u8, as u8.
Image expectedOfForm(const QString& form, const Image& colours);

/// What tests/data/kernels/passes.cl gives after its second pass, and at its end.
Image neighbourSums(const Image& grey, int radius);
Image aboveMeanSum(const Image& grey, int radius);

} // namespace umatscope::test
