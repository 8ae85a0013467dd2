// Reads PLY. The vertices come from Open3D, since Assimp would round them to float. The faces come from Assimp, since
// Open3D follows a polygon's indices without checking them.
#include "library_formats.hpp"
#include "ply_copy.hpp"

#include <assimp/scene.h>
#include <open3d/geometry/PointCloud.h>
#include <open3d/io/PointCloudIO.h>
#include <open3d/utility/Logging.h>
#include <assimp/Importer.hpp>

#include <filesystem>
#include <fstream>
#include <random>

namespace spheres {
namespace {

/// Open3D reads only files with a name.
class temporary_folder {
public:
    temporary_folder() {
        std::random_device random;
        do {
            path_ = std::filesystem::temp_directory_path() / ("bounding_spheres-" + std::to_string(random()));
        } while (!std::filesystem::create_directory(path_));
        std::filesystem::permissions(path_, std::filesystem::perms::owner_all);
    }
    temporary_folder(const temporary_folder&) = delete;
    temporary_folder& operator=(const temporary_folder&) = delete;
    ~temporary_folder() {
        std::error_code ignored;
        std::filesystem::remove_all(path_, ignored);
    }

    const std::filesystem::path& path() const { return path_; }

private:
    std::filesystem::path path_;
};

std::vector<double> read_vertices(const std::string& path, const std::vector<std::size_t>& axes) {
    open3d::utility::SetVerbosityLevel(open3d::utility::VerbosityLevel::Error);  // its warnings go to standard output
    open3d::geometry::PointCloud cloud;
    if (!open3d::io::ReadPointCloudFromPLY(path, cloud, {}))
        throw std::runtime_error("the PLY file is cut short, or has a value that does not fit its property's type");
    std::vector<double> coordinates(3 * cloud.points_.size());
    for (std::size_t i = 0; i < cloud.points_.size(); ++i) {
        for (std::size_t j = 0; j < 3; ++j) coordinates[3 * i + axes[j]] = cloud.points_[i].data()[j];
    }
    return coordinates;
}

void read_faces(const std::string& path, std::size_t count, shape& mesh) {
    Assimp::Importer importer;
    const aiScene* const scene = importer.ReadFile(path, 0);
    if (scene == nullptr)
        throw std::runtime_error(std::string("Assimp cannot read the PLY file's faces: ") + importer.GetErrorString());
    const aiMesh& found = *scene->mMeshes[0];
    if (found.mNumFaces != count) throw std::runtime_error("Assimp did not find all of the PLY file's faces");
    for (unsigned i = 0; i < found.mNumFaces; ++i) {
        const aiFace& face = found.mFaces[i];
        if (face.mNumIndices == 0)
            throw std::runtime_error("face " + std::to_string(i) + ", counted from 0, has no corners");
        const std::vector<std::size_t> polygon(face.mIndices, face.mIndices + face.mNumIndices);
        if (std::any_of(polygon.begin(), polygon.end(),
                        [&](std::size_t vertex) { return vertex >= mesh.point_count(); })) {
            throw std::runtime_error("face " + std::to_string(i) +
                                     ", counted from 0, names a vertex that is not among the file's " +
                                     std::to_string(mesh.point_count()));
        }
        mesh.add_polygon(polygon);
    }
}

}  // namespace

shape read_ply_file(input& file, bool needs_triangles) {
    const temporary_folder folder;
    const std::string path = (folder.path() / "copy.ply").string();
    std::ofstream stream(path, std::ios::binary);
    const ply_copy copy(file, stream);
    stream.close();
    if (!stream)
        throw std::runtime_error("cannot write the temporary file " + path + ". Set TMPDIR to a folder with room");

    shape mesh{3, {}, {}};
    if (copy.vertex_count() == 0) return mesh;
    mesh.coordinates = read_vertices(path, copy.axes());
    if (needs_triangles && copy.face_count() != 0) read_faces(path, copy.face_count(), mesh);
    return mesh;
}

}  // namespace spheres
