// Fills a vector with evenly spaced times.
#include <kiln/algorithm/sequence.hpp>

#include <boost/compute/container/vector.hpp>

#include <iostream>
#include <vector>

namespace compute = boost::compute;

int main() try {
    compute::command_queue& queue = kiln::default_queue();
    compute::vector<float> times(5, queue.get_context());

    kiln::sequence(times.begin(), times.end(), 0.0F, 0.25F, queue);

    std::vector<float> host(times.size());
    compute::copy(times.begin(), times.end(), host.begin(), queue);
    for (const float time : host) std::cout << time << ' ';
    std::cout << '\n';
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
