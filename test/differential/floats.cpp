#include "differential/trials.hpp"

std::vector<differential::trial> differential::trials_of_floats() { return trials_of<float>("float"); }
