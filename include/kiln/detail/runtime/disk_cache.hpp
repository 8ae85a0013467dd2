// Program binaries on disk, found by a key that holds all that they depend on. It takes no lock: any number of
// processes can read and write at once, and die at any point.
//
// An entry is a file named by the key's hash. It holds a header, the whole key, and the binary.
#pragma once

#include <kiln/detail/config.hpp>
#include <kiln/detail/runtime/private_folder.hpp>
#include <kiln/detail/text.hpp>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <list>
#include <string>
#include <string_view>

namespace kiln::detail {

/// This is FNV-1a, which is the same in every build, as std::hash is not.
inline std::uint64_t checksum(std::string_view bytes) {
    std::uint64_t sum = 0xcbf29ce484222325;
    for (const char byte : bytes) sum = (sum ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
    return sum;
}

class disk_cache {
public:
    /// An empty `folder` turns the cache off.
    disk_cache(std::string_view folder, std::size_t limit) : folder_(folder), limit_(limit) {}

    KILN_DETAIL_COLD bool is_usable() const { return !folder_.empty() && private_folder(folder_).is_usable(); }

    /// Returns the binary, or nothing if there is no entry that is right in every byte.
    KILN_DETAIL_COLD std::string load(const std::string& key) const {
        return decode(key, private_folder(folder_).read(name_of(key), limit_));
    }

    /// Does the same in a copy of a cache's folder, which it leaves as it is. An empty `folder` holds nothing.
    KILN_DETAIL_COLD static std::string load_shipped(const std::string& folder, const std::string& key) {
        constexpr std::size_t most_bytes = std::size_t{1} << 30;
        if (!has_shipped(folder, key)) return {};
        return decode(key, read_whole_file(join({folder, "/", name_of(key)}), most_bytes));
    }

    /// These two do not read the entry.
    KILN_DETAIL_COLD bool has(const std::string& key) const {
        return !folder_.empty() && private_folder(folder_).has(name_of(key));
    }

    KILN_DETAIL_COLD static bool has_shipped(const std::string& folder, const std::string& key) {
        return may_be_shipped(folder) && may_be_shipped(join({folder, "/", name_of(key)}));
    }

    KILN_DETAIL_COLD void store(const std::string& key, std::string_view binary) const {
        const std::string entry = encode(key, binary);
        if (binary.empty() || entry.size() > limit_) return;
        const std::string name = name_of(key);
        const auto now = static_cast<std::uint64_t>(std::chrono::system_clock::now().time_since_epoch().count());
        const private_folder files(folder_);
        files.write(name, join({name, ".", decimal(now)}), entry);
        trim(files);
    }

private:
    struct header {
        std::array<char, 4> magic;
        std::uint32_t format_version;
        std::uint64_t key_bytes, binary_bytes, binary_checksum;
    };

    KILN_DETAIL_COLD static std::string encode(std::string_view key, std::string_view binary) {
        const header head{{'K', 'I', 'L', 'N'}, 1, key.size(), binary.size(), checksum(binary)};
        return join({{reinterpret_cast<const char*>(&head), sizeof(head)}, key, binary});
    }

    KILN_DETAIL_COLD static std::string decode(std::string_view key, std::string_view entry) {
        const std::size_t start = sizeof(header) + key.size();
        if (entry.size() < start) return {};
        return std::string(entry == encode(key, entry.substr(start)) ? entry.substr(start) : "");
    }

    KILN_DETAIL_COLD static std::string name_of(std::string_view key) {
        return join({decimal(checksum(key)), ".kiln"});
    }

    /// An entry's name is a number and .kiln, and a draft's has another number after that. Other files are the user's.
    static bool is_own(const char* name) {
        const char* const suffix = name + std::strspn(name, "0123456789");
        return suffix != name && std::strncmp(suffix, ".kiln", 5) == 0 &&
               suffix[5 + std::strspn(suffix + 5, ".0123456789")] == '\0';
    }

    /// Removes what has gone unused for longest until the rest fits. Drafts that killed processes left go the same way.
    KILN_DETAIL_COLD void trim(const private_folder& files) const {
        struct file {
            std::string name;
            std::size_t bytes;
            std::int64_t last_use;
        };
        std::list<file> own;
        std::size_t total = 0;
        files.for_each_file([&](const std::string& name, std::size_t bytes, std::int64_t last_use) {
            if (!is_own(name.c_str())) return;
            own.push_back({name, bytes, last_use});
            total += bytes;
        });
        while (total > limit_) {
            const auto oldest = std::min_element(own.begin(), own.end(),
                                                 [](const file& a, const file& b) { return a.last_use < b.last_use; });
            files.remove(oldest->name);
            total -= oldest->bytes;
            own.erase(oldest);
        }
    }

    std::string folder_;
    std::size_t limit_;
};

}  // namespace kiln::detail
