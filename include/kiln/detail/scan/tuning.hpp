// The constants of the scan engine.
#pragma once

#include <kiln/detail/runtime/tuning.hpp>

#include <cstddef>

namespace kiln::detail {

struct scan_tuning {
    tile_shape tile{256, 15};  // These two are for 4-byte values. Larger ones get fewer.
    tile_shape compact_tile{256, 24};
    tile_shape runs_tile{256, 31};
    std::size_t capped_bytes = 16;
    std::size_t chunks_per_unit = 12;

    std::size_t short_bytes = std::size_t{2} << 20;  // A single pass over no more than this takes the short tiles.
    tile_shape short_tile{256, 7};
    tile_shape short_compact_tile{256, 8};
    std::size_t short_window = 2, window = 1;  // Each lane looks back at this many tiles at once.
    std::size_t tiles_ahead = 64;
    std::size_t registers = 256;      // This limits each work-item of the single-pass kernels on NVIDIA.
    std::size_t look_back_pause = 0;  // This is in nanoseconds. NVIDIA's GPUs before sm_70 cannot pause.

    explicit scan_tuning(tuning_store& store) {
        if (store.applies("vendor nvidia")) {
            tile = {256, 31};
            compact_tile = {256, 36};
            registers = 48;  // Five groups then fit each multiprocessor.
        }
        if (store.applies("architecture sm_90")) look_back_pause = 700;
        if (store.applies("cpu")) tile = {1, 32};
        store.read("scan_tile", tile);
        store.read("compact_tile", compact_tile);
        store.read("scan_stripes_per_unit", chunks_per_unit);
        store.read("scan_registers", registers);
    }
};

}  // namespace kiln::detail
