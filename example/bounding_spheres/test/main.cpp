// Tests the readers in the current folder. The argument is `with_libraries` or `without_libraries`, as it was linked.
#include "check.hpp"

int main(int argc, char** argv) try {
    using namespace spheres::test;
    check_tables();
    check_text_meshes();
    if (argc == 2 && std::string_view(argv[1]) == "without_libraries") {
        check_without_libraries();
    } else {
        check_library_formats();
    }
    return boost::report_errors();
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
