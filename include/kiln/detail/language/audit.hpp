// Finds out whether a user's function changes host variables, which would be silently wrong on a device.
//
// A function runs on the host once, whatever the number of elements, and so does each of its blocks, whatever the
// device's conditions. So `n++`, `rand()` and `kiln::if_(c, [&] { ++n; })` give one value for all elements. An audit
// records the function again: as it is, with each loop's body run twice, and with blocks left out. What a block does
// outside its own inner blocks is hashed to a signature, which must be the same every time.
//
// For any two blocks of which neither contains the other, some run leaves out the first and not the second. That takes
// two runs for each bit of a block's number among its siblings, at each level of nesting.
#pragma once

#include <kiln/detail/config.hpp>
#include <kiln/detail/function_ref.hpp>

#include <cstddef>
#include <cstdint>

namespace kiln::detail {

class audit {
public:
    virtual void sign(std::uint64_t what) = 0;

    /// Returns a name for a new object, which is the same in every run.
    virtual std::uint32_t next_name() = 0;

    /// Runs the body of a block no, one or two times.
    virtual void run_block(bool repeats, function_ref<void()> body) = 0;

protected:
    audit() = default;
    audit(const audit&) = default;
    audit& operator=(const audit&) = default;
    ~audit() = default;
};

}  // namespace kiln::detail
