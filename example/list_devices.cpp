// Lists the OpenCL devices, and marks the one that Kiln uses when a call names no queue.
#include <kiln/default_queue.hpp>

#include <iostream>

namespace compute = boost::compute;

int main() try {
    const compute::device chosen = kiln::default_queue().get_device();
    for (const compute::device& device : compute::system::devices()) {
        std::cout << device.name() << " (" << device.platform().name() << ", driver " << device.driver_version()
                  << "): " << device.compute_units() << " compute units, " << (device.global_memory_size() >> 20)
                  << " MiB" << (device == chosen ? ", default\n" : "\n");
    }
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
