#include "check.hpp"

#include <boost/endian/conversion.hpp>

#include <limits>

namespace spheres::test {
namespace {

constexpr std::string_view far_points = "100000000 0 0 / 100000002 0 0";
constexpr std::string_view square = "0 0 0 / 6 0 0 / 6 8 0 / 0 8 0 | 0 1 2 | 0 2 3";

template <class T>
std::string bytes_of(std::initializer_list<T> values, bool is_big_endian = false) {
    std::string result;
    for (const T& value : values) {
        std::string bytes(reinterpret_cast<const char*>(&value), sizeof value);
        if (is_big_endian != (boost::endian::order::native == boost::endian::order::big))
            std::reverse(bytes.begin(), bytes.end());
        result += bytes;
    }
    return result;
}

/// However early the file ends, it is refused. The last `spare` bytes are not needed.
void refuses_every_start(std::string_view command_text, const std::string& bytes, std::size_t spare = 0) {
    for (std::size_t size = 0; size + spare < bytes.size(); ++size) refuses(command_text, bytes.substr(0, size), "");
}

void obj() {
    reads_however_saved("a.obj --group 1", "o a\nv 0 0 0\nv 6 0 0\nv 6 8 0 # far\nv 0 8 0\nf 1 2 \\\n3 -1\n", square);
    reads("a.OBJ", "v 100000000 0 0\nv 100000002 0 0\n", far_points);
    refuses("a.obj", "v 0 0 0\nf" + repeated(" 1 1 1 1 1 1 1 1 1 1 \\\n", 50000),
            "line 2: the line is longer than the limit");
}

void off() {
    for (const char* command : {"a.off", "a.OFF", "a.txt"}) {
        for (const char* header : {"OFF\n2 0 0\n", "OFF 2 0 0\n", "OFF2 0 0\n", "OFF\n# counts\n2 0\n"})
            reads_however_saved(command, header + std::string("100000000 0 0\n100000002 0 0\n"), far_points);
        for (const char* keyword : {"COFF", "NOFF", "CNOFF", "STOFF"}) {
            reads_however_saved(command,
                                replaced("K\n2 0 0\n100000000 0 0 1 0 0 1\n100000002 0 0 0 1 0 1\n", "K", keyword),
                                far_points);
        }
    }
    const std::string mesh = "OFF\n4 1 4\n0 0 0\n6 0 0\n6 8 0\n0 8 0\n4 0 1 2 3\n";
    reads("a.off --group 1", mesh, square);
    reads("a.off --group 1", mesh.substr(4), square);
    reads("a.off --group 1", replaced(mesh, "2 3\n", "2 3 255 0 0\n"), square);
    reads("a.off", "nOFF\n2\n2 0 0\n1 2\n3 4\n", "1 2 / 3 4");
    refuses_every_start("a.off", mesh, 1);
    refuses("a.off", replaced(mesh, "2 3\n", "2 4\n"), "line 7: there is no vertex 4");
    refuses("a.off", "OFF\n1 0 0\n0 0 0\n2 0 0\n", "line 4: the file goes on after the 1 vertices");
    refuses("a.off", "OFF\n99999999999 0 0\n0 0 0\n", "cut short");
    refuses("a.off", "OFF\n1 0 0\n0 nan 0\n", "line 3: 'nan' is not a finite number");
    refuses("a.off", "nOFF\n17\n", "the limit of 16");
    refuses("a.off", "4OFF\n1 0 0\n2 0 0 2\n", "homogeneous");
    refuses("a.off", "OFF BINARY\n", "binary");
}

void text_stl() {
    const std::string solid =
        "solid part 1\n facet normal 0 0 1\n  outer loop\n   vertex 100000000 0 0\n   vertex 1.00000002e+08 0 0\n"
        "   vertex 100000001 1 0\n  endloop\n endfacet\nendsolid part 1\n";
    const std::string points = std::string(far_points) + " / 100000001 1 0";
    for (const char* command : {"a.stl", "a.STL", "a.txt"}) reads_however_saved(command, solid, points);
    reads("a.stl --group 1", solid + solid, points + " / " + points + " | 0 1 2 | 3 4 5");
    refuses_every_start("a.stl", solid, std::string_view(" part 1\n").size());
    refuses("a.stl", replaced(solid, "vertex 100000001 1 0", ""), "line 7: a facet needs 3 vertices");
    refuses("a.stl", replaced(solid, " 1 0", " 1,5 0"), "line 6: '1,5' is not a finite number");
    refuses("a.stl", "solid\nendsolid\n", "has no points");
}

std::string binary_stl(std::string header, float x = 2) {
    header.resize(80, ' ');
    return header + bytes_of({1U}) + bytes_of<float>({0, 0, 1, 0, 0, 0, x, 0, 0, 1, 0.5, 0}) + std::string(2, '\0');
}

void binary_stl_files() {
    for (const char* header : {"", "solid part", "solid part\nfacet", "OFF\n", "COLOR=abcd"}) {
        for (const char* command : {"a.stl --group 1", "a.STL --group 1", "a.bin --format stl --group 1"})
            reads(command, binary_stl(header), "0 0 0 / 2 0 0 / 1 0.5 0 | 0 1 2");
        refuses_every_start("a.stl", binary_stl(header));
    }
    reads("a.stl", binary_stl("") + "\n", "0 0 0 / 2 0 0 / 1 0.5 0");
    refuses("a.stl", binary_stl("") + std::string(50, '\0'), "goes on after the 1 triangles");
    refuses("a.stl", binary_stl("", std::numeric_limits<float>::infinity()), "vertex 1, counted from 0, is not finite");
    refuses("a.bin", binary_stl(""), "--format stl");
}

std::string ply_header(const std::string& format, const std::string& elements) {
    return "ply\nformat " + format + " 1.0\ncomment\nobj_info any\n" + elements + "end_header\n";
}

std::string vertices(const std::string& count, const std::string& type) {
    return replaced("element vertex " + count + "\nproperty T x\nproperty T y\nproperty T z\n", "T", type);
}

constexpr const char* one_face = "element face 1\nproperty list uchar int vertex_indices\n";

void text_ply() {
    for (const char* type : {"double", "float", "float64", "int"}) {
        const std::string cloud = ply_header("ascii", vertices("2", type)) + "100000000 0 0\n100000002 0 0\n";
        for (const char* command : {"a.ply", "a.PLY --group 1", "a.txt"})
            reads_however_saved(command, cloud, far_points);
    }
    const std::string others =
        "element camera 1\nproperty float x\nelement vertex 1\nproperty uchar red\nproperty float z\n"
        "property float x\nproperty float nx\nproperty list uchar int ids\nproperty float y\nelement face 0\n"
        "property list uchar int vertex_indices\n";
    reads("a.ply --group 1", ply_header("ascii", others) + "9\n255 3 1 7 2 8 8 2\n", "1 2 3");

    const std::string mesh =
        ply_header("ascii", vertices("4", "float") + one_face) + "0 0 0\n6 0 0\n6 8 0\n0 8 0\n4 0 1 2 3\n";
    reads_however_saved("a.ply --group 1", mesh, square);
    reads("a.ply --group 1", replaced(mesh, "vertex_indices", "vertex_index"), square);
    const std::string textured = replaced(mesh, "end_header\n", "property list uchar float texcoord\nend_header\n");
    reads("a.ply --group 1", replaced(textured, "2 3\n", "2 3 2 0.5 0.5\n"), square);
    reads("a.ply --group 1", replaced(mesh, "comment", "Written by hand"), square);
    refuses_every_start("a.ply", mesh, 1);
    for (const char* corner : {"2 4\n", "2 -1\n", "2 2000000000\n"})
        refuses("a.ply --group 1", replaced(mesh, "2 3\n", corner), "face 0, counted from 0, names a vertex");
    refuses("a.ply", replaced(mesh, "6 0 0", "6 0 0 255"), "line 13: 4 values, where the header gives 'vertex' 3");
    refuses("a.ply", replaced(mesh, "6 0 0", "6,5 0 0"), "does not fit");
    refuses("a.ply", replaced(mesh, "property float y\n", ""), "need the properties x, y and z");
    refuses("a.ply", ply_header("ascii", vertices("1", "float")) + "0 0 0\n2 0 0\n", "line 11: the file goes on");
    refuses("a.ply", ply_header("ascii", vertices("0", "float")), "has no points");
    refuses("a.ply", "0 0 0\n", "must start with the line `ply`");
}

void binary_ply() {
    for (const bool is_big : {false, true}) {
        const std::string format = is_big ? "binary_big_endian" : "binary_little_endian";
        const std::string header = ply_header(format, vertices("2", "double") + "property uchar red\n");
        const std::string body =
            bytes_of<double>({1e8, 0, 0}, is_big) + "\n" + bytes_of<double>({1e8 + 2, 0, 0}, is_big) + "\r";
        for (const char* command : {"a.ply", "a.PLY --group 1", "a.bin"}) reads(command, header + body, far_points);
        reads("a.ply", replaced(header, "\n", "\r\n") + body, far_points);
        refuses_every_start("a.ply", header + body);
        refuses("a.ply", header + body + body, "goes on after");
        refuses("a.ply", replaced(header, "vertex 2", "vertex 99999999999") + body, "cut short");
        refuses("a.ply",
                ply_header(format, vertices("1", "double")) +
                    bytes_of<double>({0, std::numeric_limits<double>::quiet_NaN(), 0}, is_big),
                "not finite");

        // Its body starts with a line feed.
        std::string mesh =
            ply_header(format, replaced(vertices("4", "float"), "4\n", "4\nproperty uchar flag\n") + one_face);
        for (const auto& [x, y] : {std::pair(0.F, 0.F), {6.F, 0.F}, {6.F, 8.F}, {0.F, 8.F}})
            mesh += "\n" + bytes_of({x, y, 0.F}, is_big);
        const std::string face = "\4" + bytes_of({0, 1, 2, 3}, is_big);
        reads("a.ply --group 1", mesh + face, square);
        refuses_every_start("a.ply --group 1", mesh + face);
        refuses("a.ply --group 1", mesh + "\4" + bytes_of({0, 1, -7, 3}, is_big), "names a vertex");
    }
}

}  // namespace

void check_text_meshes() {
    obj();
    off();
    text_stl();
}

void check_library_formats() {
    binary_stl_files();
    text_ply();
    binary_ply();
}

void check_without_libraries() {
    refuses("a.stl", binary_stl("solid"), "cannot read binary STL. Install Open3D and Assimp");
    refuses("a.ply", ply_header("ascii", vertices("1", "float")) + "0 0 0\n",
            "cannot read PLY. Install Open3D and Assimp");
}

}  // namespace spheres::test
