// A cache entry gives a binary only if storing that binary would write the very same file.
#include <kiln/detail/runtime/disk_cache.hpp>

#include <cstdint>
#include <cstdlib>
#include <string>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    namespace detail = kiln::detail;
    constexpr std::size_t limit = 1 << 20;
    const std::string key = "the key";
    const std::string name = detail::decimal(detail::checksum(key)) + ".kiln";
    const std::string entry(data, data + size);
    const detail::disk_cache cache("cache", limit);
    const detail::private_folder folder("cache");
    folder.write(name, "draft", entry);
    if (folder.read(name, limit) != entry) std::abort();

    const std::string binary = cache.load(key);
    if (binary.empty()) return 0;
    cache.store(key, binary);
    if (folder.read(name, limit) != entry) std::abort();
    return 0;
}
