// The tuning constants of one device. They decide speed, and change no result but for the rounding of float totals.
//
// Each algorithm keeps its own in a struct beside it. The struct's constructor gets the tuning_store, changes its
// defaults for the scopes that apply, and then reads the user's values:
//
//     explicit scan_tuning(tuning_store& store) {
//         if (store.applies("vendor nvidia")) tile = {256, 31};
//         store.read("scan_tile", tile);
//     }
//
// The constants are wishes, which an algorithm shrinks to the device's limits.
#pragma once

#include <kiln/detail/config.hpp>
#include <kiln/detail/runtime/profile.hpp>
#include <kiln/detail/runtime/settings.hpp>
#include <kiln/detail/runtime/tuning_fields.hpp>
#include <kiln/detail/runtime/tuning_file.hpp>
#include <kiln/detail/text.hpp>

#include <array>
#include <cerrno>
#include <cstddef>
#include <cstring>
#include <list>
#include <mutex>
#include <new>
#include <string>
#include <string_view>
#include <type_traits>

namespace kiln::detail {

/// How a work-group's share of the data is laid out.
struct tile_shape {
    std::size_t group_size = 1;
    std::size_t items_per_thread = 1;

    std::size_t size() const { return group_size * items_per_thread; }
};

/// Returns the headings of a tuning file that apply to a device, from the widest to its own. Some may be empty.
KILN_DETAIL_COLD inline std::array<std::string, 3> scopes_of(const device_profile& device) {
    std::array<std::string, 3> scopes;
    if (device.kind == device_kind::cpu) {
        scopes[0] = "cpu";
    } else if (!device.vendor.empty()) {
        scopes[0] = join({"vendor ", device.vendor});
    }
    if (!device.architecture.empty()) scopes[1] = join({"architecture ", device.architecture});
    scopes[2] = tidy_spaces(join({device.is_taken_for_unknown ? "portable " : "device ", device.name}));
    return scopes;
}

class tuning_store {
public:
    explicit tuning_store(const device_profile& device) : device_(device) {}

    /// Takes the entries of a file's text that apply to the device. Returns a line for each fault.
    KILN_DETAIL_COLD std::string apply(std::string_view text, std::string_view path) {
        const std::array<std::string, 3> scopes = scopes_of(device_);
        std::string faults;
        const auto take = [&](const tuning_entry& entry) {
            for (std::size_t rank = 1; rank <= scopes.size(); ++rank) {
                if (entry.scope == scopes[rank - 1] && rank >= values_[entry.field].rank)
                    values_[entry.field] = {entry.value, rank};
            }
        };
        const auto note = [&](std::size_t line, text_parts reason) {
            faults += join({path, ":", decimal(line), ": ", join(reason), "\n"});
        };
        tuning_parser(take, note).parse(text);
        return faults;
    }

    /// Does the same for the file that the settings name. Whatever is wrong with it is a fault, and never an error.
    KILN_DETAIL_COLD std::string apply_file(const device_settings& settings) {
        if (settings.tuning_file.empty()) return {};
        std::string text;
        const int failure = read_tuning_text(settings.tuning_file, text);
        if (failure == 0) return apply(text, settings.tuning_file);
        if (!settings.is_tuning_file_named && (failure == ENOENT || failure == ENOTDIR)) return {};
        return join({"cannot read the tuning file ", settings.tuning_file, ": ", std::strerror(failure), "\n"});
    }

    /// Returns an algorithm's constants, which are made when they are first asked for.
    template <class Constants>
    Constants& get() {
        static_assert(std::is_trivially_destructible_v<Constants> && sizeof(Constants) <= sizeof(slot::room));
        static char identity = 0;
        const auto make = [](tuning_store& store, void* room) { new (room) Constants(store); };
        return *std::launder(static_cast<Constants*>(find_or_make(&identity, make)));
    }

    KILN_DETAIL_COLD bool applies(std::string_view scope) const {
        const std::array<std::string, 3> scopes = scopes_of(device_);
        return scope == scopes[0] || scope == scopes[1] || scope == scopes[2];
    }

    /// Replaces a default by the user's value, if there is one. The name must be in tuning_fields.
    KILN_DETAIL_COLD void read(std::string_view name, std::size_t& constant) {
        field_value& field = values_.at(find_tuning_field(name));
        if (field.rank != 0) constant = field.value;
        field.value = constant;
        field.is_read = true;
    }

    KILN_DETAIL_COLD void read(std::string_view name, tile_shape& shape) {
        read(join({name, ".group_size"}), shape.group_size);
        read(join({name, ".items_per_thread"}), shape.items_per_thread);
    }

    struct field_value {
        std::size_t value = 0;  // This is the value in force, once it has been read.
        std::size_t rank = 0;   // This is higher for a narrower scope of the file, and 0 if the file has no entry.
        bool is_read = false;
    };

    const field_value& field(std::size_t number) const { return values_[number]; }

private:
    struct slot {
        const void* identity;
        std::array<std::size_t, 32> room;
    };

    KILN_DETAIL_NOINLINE void* find_or_make(const void* identity, void (*make)(tuning_store&, void*)) {
        const std::lock_guard<std::mutex> lock(mutex_);
        for (slot& each : slots_) {
            if (each.identity == identity) return &each.room;
        }
        slot& added = slots_.emplace_back();
        make(*this, &added.room);
        added.identity = identity;
        return &added.room;
    }

    const device_profile& device_;
    std::array<field_value, tuning_fields.size()> values_{};
    std::mutex mutex_;
    std::list<slot> slots_;
};

}  // namespace kiln::detail
