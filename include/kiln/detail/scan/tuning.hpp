// The constants of the scan engine.
#pragma once

#include <kiln/detail/runtime/tuning.hpp>

#include <cstddef>

namespace kiln::detail {

struct scan_tuning {
    tile_shape tile{256, 15};  // These two are for 4-byte values. Larger ones get fewer.
    tile_shape compact_tile{256, 24};
    std::size_t chunks_per_unit = 12;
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
