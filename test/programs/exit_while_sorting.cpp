// Returns from main with a sort still under way. Run with the driver's cache off, it must exit with status 0.
#include <kiln/algorithm/sort.hpp>

#include <cstdio>
#include <exception>

int main() try {
    const boost::compute::buffer keys(kiln::default_queue().get_context(), 100000 * sizeof(int));
    const auto first = boost::compute::make_buffer_iterator<int>(keys);
    kiln::sort(first, first + 100000);
} catch (const std::exception& error) {
    std::puts(error.what());
    return 1;
}
