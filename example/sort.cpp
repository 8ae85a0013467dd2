// Sorts floats. A NaN goes last, on every device.
#include <kiln/algorithm/sort.hpp>

#include <boost/compute/container/vector.hpp>

#include <cmath>
#include <iostream>
#include <vector>

namespace compute = boost::compute;

int main() try {
    compute::command_queue& queue = kiln::default_queue();
    std::vector<float> host{3, NAN, -1, 8, 2};
    compute::vector<float> keys(host, queue);

    kiln::sort(keys.begin(), keys.end(), queue);

    compute::copy(keys.begin(), keys.end(), host.begin(), queue);
    for (const float key : host) std::cout << key << ' ';
    std::cout << '\n';
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
