#include "differential/trials.hpp"

std::vector<differential::trial> differential::trials_of_longs() { return trials_of<std::int64_t>("int64"); }
