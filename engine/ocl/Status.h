#pragma once

#include <string>
#include <string_view>

namespace umatscope {

/// The name of an OpenCL status code, such as "CL_OUT_OF_RESOURCES".
std::string statusName(int status);

/// Whether drivers give the status of that name once a reset or a fault has made their context useless.
bool meansLostContext(std::string_view status);

/// Throws "cannot <action>: <status name>" unless `status` is CL_SUCCESS.
void check(int status, std::string_view action);

} // namespace umatscope
