// The kernels of example/bvh/on_device.hpp, by hand.
//
// Prelude: dialect.cl, and `smallest_sphere(const float* coordinates, uint count)`, whose result has a center and a
// radius.
#define CLUSTER_SIZE 4

typedef struct __attribute__((aligned(8))) {
    Vec low, high;
} Box;

typedef struct ALIGNED {
    Box left, right;
    int left_child, left_last, right_child, right_last;
} Node;

typedef struct __attribute__((aligned(8))) {
    int first, second;
} Pair;

typedef struct ALIGNED {
    float x, y, z, radius;
} Sphere;

FUNCTION uint spread(float sum) {
    uint bits = (uint)fmin(sum * (1024 / 3.0f), 1023.0f);
    bits = bits * 0x00010001u & 0xff0000ffu;
    bits = bits * 0x00000101u & 0x0f00f00fu;
    bits = bits * 0x00000011u & 0xc30c30c3u;
    return bits * 0x00000005u & 0x49249249u;
}

KERNEL void find_codes(int count, INPUT(Vec) vertices, OUTPUT(uint) codes, OUTPUT(int) triangles) {
    const int i = own_index();
    if (i >= count) return;
    const Vec a = vertices[3 * i], b = vertices[3 * i + 1], c = vertices[3 * i + 2];
    codes[i] = spread(a.x + b.x + c.x) * 4 + spread(a.y + b.y + c.y) * 2 + spread(a.z + b.z + c.z);
    triangles[i] = i;
}

FUNCTION int shared_prefix(INPUT(uint) codes, int count, uint code, int i, int j) {
    if ((uint)j >= (uint)count) return -1;
    return leading_zeros((wide_word)(code ^ codes[j]) << 32 | (uint)(i ^ j));
}

#define PREFIX(j) shared_prefix(codes, count, code, i, j)

KERNEL void link_nodes(int count, INPUT(uint) codes, OUTPUT(Node) nodes, OUTPUT(int) node_parents,
                       OUTPUT(int) leaf_parents, OUTPUT(int) arrivals) {
    const int i = own_index();
    if (i >= count - 1) return;
    const uint code = codes[i];
    const int before = PREFIX(i - 1), after = PREFIX(i + 1);
    const int direction = after > before ? 1 : -1, outside = min(before, after);
    int limit = 2, reach = 0, distance = 0;
    while (PREFIX(i + limit * direction) > outside) limit <<= 1;
    for (int step = limit >> 1; step > 0; step >>= 1) {
        if (PREFIX(i + (reach + step) * direction) > outside) reach += step;
    }
    const int other_end = i + reach * direction, inside = PREFIX(other_end);
    for (int step = limit >> 1; step > 0; step >>= 1) {
        if (PREFIX(i + (distance + step) * direction) > inside) distance += step;
    }
    const int split = i + distance * direction + min(direction, 0), last = max(i, other_end);
    const bool is_left_leaf = split == min(i, other_end), is_right_leaf = split + 1 == last;
    (is_left_leaf ? leaf_parents : node_parents)[split] = 2 * i;
    (is_right_leaf ? leaf_parents : node_parents)[split + 1] = 2 * i + 1;
    nodes[i].left_child = is_left_leaf ? ~split : split;
    nodes[i].right_child = is_right_leaf ? ~(split + 1) : split + 1;
    nodes[i].left_last = split;
    nodes[i].right_last = last;
    arrivals[i] = 0;
}

FUNCTION Box grown(Box box, Vec low, Vec high) {
    const Box result = {{fmin(box.low.x, low.x), fmin(box.low.y, low.y), fmin(box.low.z, low.z)},
                        {fmax(box.high.x, high.x), fmax(box.high.y, high.y), fmax(box.high.z, high.z)}};
    return result;
}

KERNEL void fit_boxes(int count, INPUT(Vec) vertices, INPUT(int) triangles, INPUT(int) node_parents,
                      INPUT(int) leaf_parents, OUTPUT(Box) leaf_boxes, GLOBAL Node* nodes, GLOBAL int* arrivals) {
    const int leaf = own_index();
    if (leaf >= count) return;
    const int first = 3 * triangles[leaf];
    const Vec a = vertices[first], b = vertices[first + 1], c = vertices[first + 2];
    Box box = {a, a};
    box = grown(grown(box, b, b), c, c);
    leaf_boxes[leaf] = box;
    for (int link = leaf_parents[leaf];; link = node_parents[link >> 1]) {
        GLOBAL Box* const boxes = (GLOBAL Box*)&nodes[link >> 1];
        boxes[link & 1] = box;
        device_fence();
        if (add_one(&arrivals[link >> 1]) == 0 || link < 2) return;
        device_fence();
        const Box sibling = boxes[~link & 1];
        box = grown(box, sibling.low, sibling.high);
    }
}

FUNCTION bool touches(Box a, Box b) {
    return a.low.x <= b.high.x && b.low.x <= a.high.x && a.low.y <= b.high.y && b.low.y <= a.high.y &&
           a.low.z <= b.high.z && b.low.z <= a.high.z;
}

#define VISIT_CHILD(side, on_leaf)                            \
    if (node.side##_last > leaf && touches(node.side, box)) { \
        const int child = node.side##_child;                  \
        if (child < 0) {                                      \
            on_leaf;                                          \
        } else {                                              \
            if (next >= 0) stack[top++] = next;               \
            next = child;                                     \
        }                                                     \
    }

#define TRAVERSE(on_leaf)                             \
    const Box box = boxes[leaf];                      \
    int stack[64];                                    \
    for (int top = 0, next = 0; next >= 0;) {         \
        const Node node = nodes[next];                \
        next = -1;                                    \
        VISIT_CHILD(left, on_leaf)                    \
        VISIT_CHILD(right, on_leaf)                   \
        if (next < 0 && top > 0) next = stack[--top]; \
    }

KERNEL void count_pairs(int count, INPUT(Node) nodes, INPUT(Box) boxes, OUTPUT(int) counts) {
    const int leaf = own_index();
    if (leaf >= count) return;
    int found = 0;
    TRAVERSE(++found);
    counts[leaf] = found;
}

FUNCTION Pair pair_of(int first, int second) {
    const Pair pair = {first, second};
    return pair;
}

KERNEL void write_pairs(int count, INPUT(Node) nodes, INPUT(Box) boxes, INPUT(int) triangles, INPUT(int) ends,
                        OUTPUT(Pair) pairs) {
    const int leaf = own_index();
    if (leaf >= count) return;
    const int own = triangles[leaf];
    int end = ends[leaf];
    TRAVERSE(pairs[--end] = pair_of(own, triangles[~child]));
}

KERNEL void enclose_clusters(int count, INPUT(Vec) vertices, INPUT(int) triangles, OUTPUT(Sphere) spheres) {
    const int cluster = own_index();
    if (cluster * CLUSTER_SIZE >= count) return;
    float coordinates[9 * CLUSTER_SIZE];
#pragma unroll
    for (int k = 0; k < CLUSTER_SIZE; ++k) {
        GLOBAL const float* const from = &vertices[3 * triangles[min(cluster * CLUSTER_SIZE + k, count - 1)]].x;
#pragma unroll
        for (int i = 0; i < 9; ++i) coordinates[9 * k + i] = from[i];
    }
    const smallest_sphere_result ball = smallest_sphere(coordinates, 3 * CLUSTER_SIZE);
    const Sphere sphere = {ball.center[0], ball.center[1], ball.center[2], ball.radius};
    spheres[cluster] = sphere;
}
