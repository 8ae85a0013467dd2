#include "differential/trials.hpp"

std::vector<differential::trial> differential::trials_of_bytes() { return trials_of<std::uint8_t>("uint8"); }
