// Reads binary STL with Assimp. The format holds floats, so Assimp's floats lose nothing.
#include "library_formats.hpp"

#include <assimp/scene.h>
#include <assimp/Importer.hpp>
#include <boost/endian/conversion.hpp>

#include <cstdint>

namespace spheres {

shape read_binary_stl_file(input& file) {
    constexpr std::size_t count_at = 80, header_size = 84, triangle_size = 50;
    if (file.ahead().size() < header_size) throw std::runtime_error("the binary STL file is cut short in its header");
    const std::uint64_t count =
        boost::endian::load_little_u32(reinterpret_cast<const unsigned char*>(&file.ahead()[count_at]));
    const std::uint64_t size = header_size + count * triangle_size;
    const std::string declared = "the " + std::to_string(count) + " triangles that its header declares";

    std::string bytes;
    for (std::string_view block = file.next_block(); !block.empty(); block = file.next_block()) {
        bytes += block;
        // Some writers end the file with a few spare bytes.
        if (bytes.size() >= size + triangle_size)
            throw std::runtime_error("the binary STL file goes on after " + declared);
    }
    if (bytes.size() < size)
        throw std::runtime_error("the binary STL file is cut short: it has fewer than " + declared);
    shape mesh{3, {}, {}};
    if (count == 0) return mesh;

    Assimp::Importer importer;
    const aiScene* const scene = importer.ReadFileFromMemory(bytes.data(), static_cast<std::size_t>(size), 0, "stl");
    if (scene == nullptr)
        throw std::runtime_error(std::string("Assimp cannot read the STL file: ") + importer.GetErrorString());
    std::string().swap(bytes);
    const aiMesh& triangles = *scene->mMeshes[0];  // with three vertices of their own each
    mesh.coordinates.reserve(std::size_t{3} * triangles.mNumVertices);
    for (unsigned i = 0; i < triangles.mNumVertices; ++i) {
        const aiVector3D& vertex = triangles.mVertices[i];
        mesh.coordinates.insert(mesh.coordinates.end(), {vertex.x, vertex.y, vertex.z});
        mesh.corners.push_back(i);
    }
    return mesh;
}

}  // namespace spheres
