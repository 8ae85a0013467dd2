// The constants of the scan engine.
#pragma once

#include <kiln/detail/runtime/tuning.hpp>

#include <cstddef>

namespace kiln::detail {

struct scan_tuning {
    tile_shape tile{256, 15};  // The tiles are for 4-byte values. Larger ones get fewer.
    tile_shape compact_tile{256, 16};
    std::size_t chunks_per_unit = 64;

    // The others are for the single-pass kernels.
    tile_shape runs_tile{256, 23};
    tile_shape short_tile{256, 11};
    std::size_t short_bytes = std::size_t{4} << 20;  // An input of no more than this takes the short tile.
    std::size_t tiles_ahead = 32;                    // A tile prefetches the one that is this far ahead.
    std::size_t registers = 256;                     // These two limit each work-item on NVIDIA.
    std::size_t runs_registers = 56;                 // A selective scan by key needs more.
    std::size_t look_back_pause = 0;                 // This is in nanoseconds. NVIDIA's GPUs before sm_70 cannot pause.

    explicit scan_tuning(tuning_store& store) {
        if (store.applies("vendor nvidia")) {
            tile = {256, 31};
            compact_tile = {256, 36};
            registers = 48;  // Five groups then fit each multiprocessor.
        }
        if (store.applies("architecture sm_90")) look_back_pause = 1100;
        if (store.applies("cpu")) tile = {1, 32};
        store.read("scan_tile", tile);
        store.read("compact_tile", compact_tile);
        store.read("runs_tile", runs_tile);
        store.read("short_scan_tile", short_tile);
        store.read("scan_stripes_per_unit", chunks_per_unit);
        store.read("scan_registers", registers);
    }
};

}  // namespace kiln::detail
