// The kernels of example/step_loop/on_device.hpp, by hand. The constants are those of example/step_loop/world.hpp.
//
// Prelude: dialect.cl.
enum { SPLIT, SCATTER, ABSORB, NONE };

typedef struct ALIGNED {
    Vec position;
    float energy;
    Vec direction;
    uint is_alive;
} Particle;

// Returns the first three numbers of a block of Philox 4x32-10, each in [0, 1).
FUNCTION Vec three_uniforms(uint slot, uint block) {
    uint a = block, b = 0, c = slot, d = 0;
#pragma unroll
    for (uint done = 0; done < 10; ++done) {
        const uint next_a = high_product(c, 0xcd9e8d57u) ^ b ^ (2026 + done * 0x9e3779b9u);
        const uint next_c = high_product(a, 0xd2511f53u) ^ d ^ (done * 0xbb67ae85u);
        b = c * 0xcd9e8d57u;
        d = a * 0xd2511f53u;
        a = next_a;
        c = next_c;
    }
    const Vec uniforms = {(a >> 8) * 0x1p-24f, (b >> 8) * 0x1p-24f, (c >> 8) * 0x1p-24f};
    return uniforms;
}

FUNCTION int cell_at(Vec at) {
    return (((int)(at.z * 64) & 63) * 64 + ((int)(at.y * 64) & 63)) * 64 + ((int)(at.x * 64) & 63);
}

FUNCTION float wrapped(float coordinate) { return coordinate - floor(coordinate); }

KERNEL void move(int count, int step, OUTPUT(Particle) particles, OUTPUT(uchar) actions, OUTPUT(int) slots,
                 GLOBAL float* cells) {
    const int slot = own_index();
    if (slot >= count) return;
    Particle particle = particles[slot];
    slots[slot] = slot;
    if (!particle.is_alive) {
        actions[slot] = NONE;
        return;
    }
    const Vec random = three_uniforms(slot, 2 * step);
    const float flight = -0.02f * log(1 - random.x);
    particle.position.x = wrapped(particle.position.x + flight * particle.direction.x);
    particle.position.y = wrapped(particle.position.y + flight * particle.direction.y);
    particle.position.z = wrapped(particle.position.z + flight * particle.direction.z);
    const float loss = particle.energy * 0.02f * random.y;
    add_float(&cells[cell_at(particle.position)], loss);
    particle.energy -= loss;
    particles[slot] = particle;
    actions[slot] = random.z < 0.05f ? SPLIT : random.z < 2 * 0.05f ? ABSORB : SCATTER;
}

KERNEL void interact(int count, int step, OUTPUT(Particle) particles, INPUT(uchar) actions, INPUT(int) slots,
                     GLOBAL float* cells) {
    const int i = own_index();
    if (i >= count || actions[i] == NONE) return;
    const int slot = slots[i];
    if (actions[i] == ABSORB) {
        const Particle absorbed = particles[slot];
        add_float(&cells[cell_at(absorbed.position)], absorbed.energy);
        particles[slot].is_alive = 0;
        return;
    }
    const Vec random = three_uniforms(slot, 2 * step + 1);
    const float z = 2 * random.x - 1, angle = 6.2831853f * random.y, radius = sqrt(1 - z * z);
    const Vec direction = {radius * cos(angle), radius * sin(angle), z};
    if (actions[i] == SPLIT && actions[count - 1 - i] == NONE) {
        const Particle parent = particles[slot];
        const Particle secondary = {parent.position, parent.energy * (0.25f + 0.5f * random.z), direction, 1};
        particles[slots[count - 1 - i]] = secondary;
        particles[slot].energy = parent.energy - secondary.energy;
    } else {
        particles[slot].direction = direction;
    }
}
