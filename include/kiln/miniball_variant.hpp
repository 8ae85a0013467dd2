/// \file
/// The ways in which kiln::miniball can run.
#pragma once

namespace kiln {

/// How kiln::miniball shares out a batch on a device. Both keep the same contract.
enum class miniball_variant {
    automatic,      ///< by the sizes of the sets and the kind of device
    per_work_item,  ///< one work-item for each set, however large: a single launch and no scratch
};

}  // namespace kiln
