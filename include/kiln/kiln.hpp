// All of Kiln. Each header below can also be included by itself.
#pragma once

#include <kiln/algorithm/miniball.hpp>
#include <kiln/algorithm/reverse.hpp>
#include <kiln/algorithm/segmented_sort.hpp>
#include <kiln/algorithm/sequence.hpp>
#include <kiln/algorithm/sort.hpp>
#include <kiln/algorithm/sort_by_key.hpp>
#include <kiln/bit_range.hpp>
#include <kiln/by.hpp>
#include <kiln/cache.hpp>
#include <kiln/default_queue.hpp>
#include <kiln/error.hpp>
#include <kiln/functional.hpp>
#include <kiln/iterator.hpp>
#include <kiln/launch.hpp>
#include <kiln/miniball_source.hpp>
#include <kiln/place.hpp>
#include <kiln/strong_type.hpp>
#include <kiln/struct.hpp>
#include <kiln/vector.hpp>
#include <kiln/view.hpp>
