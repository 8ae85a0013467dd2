#pragma once

namespace kiln::detail {

/// The same as in CMakeLists.txt.
inline constexpr const char* library_version = "0.1.0";

}  // namespace kiln::detail
