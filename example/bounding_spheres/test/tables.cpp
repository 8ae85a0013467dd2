#include "../input.hpp"
#include "check.hpp"

namespace spheres::test {
namespace {

constexpr std::string_view two_points = "0 0 0 / 2 0 0";

void further_columns() {
    const std::string coloured = "0 0 0 255 0 0\n2 0 0 0 255 0\n";
    for (const char* command : {"a.xyz", "a.XYZ", "a.pts", "a.xyzrgb", "a.txt --format xyz", "a.txt --columns 1,2,3"}) {
        for (const char* separator : {" ", "\t", ",", ";", " , ", "|"})
            reads_however_saved(command, replaced(coloured, " ", separator), two_points);
    }
    for (const char* header :
         {"//X Y Z R G B\n", "//X,Y,Z,Nx,Ny,Nz\n2\n", "# x y z r g b\n", "% columns: x y z nx ny nz\n",
          "x y z red green blue\n", "X [m] Y [m] Z [m] R G B\n", "x y z r g b\nm m m - - -\n"}) {
        for (const char* command : {"a.xyz", "a.txt"}) reads_however_saved(command, header + coloured, two_points);
    }
    reads("a.xyz", "x y z\n" + coloured, two_points);
    reads("a.xyz", "id x y z\n7 0 0 0\n9 2 0 0\n", two_points);
    reads("a.xyz", "0 0 0\t255 0 0\n2 0 0\t0 255 0\n", two_points);
    reads("a.xyz", "0 0 0 nan\n2 0 0 ground\n", two_points);
    reads("a.xyz", "100000000 0 0 1\n100000002 0 0 1\n", "100000000 0 0 / 100000002 0 0");
    reads("a.xyz", "0 0\n2 0\n", "0 0 / 2 0");
    reads("a.xyz", "2 4\n0 0 0 1\n2 0 0 1\n", "0 0 0 1 / 2 0 0 1");
    reads("a.txt", coloured, "0 0 0 255 0 0 / 2 0 0 0 255 0");
    reads("a.txt", "# both x and y are small\n" + coloured, "0 0 0 255 0 0 / 2 0 0 0 255 0");
    reads("a.txt", "Points in x y z\n1 2 3 4 5\n,,\n", "1 2 3 4 5");
    refuses("a.txt", "x y z\n" + coloured, "line 1: the header has 3 columns, and the first point 6");
    refuses("a.txt", "\"x\" \"y\" \"z\"\n\"1\" 0 0 0\n\"2\" 2 0 0\n", "--columns");
    refuses("a.xyz", "1 0.5 0.5 0.5\n2 2.5 0.5 0.5\n3 1.5 0.5 0.5\n", "may number the points. Choose with --columns");
    reads("a.xyz", "0 0 0 0.5\n1 0 0 0.5\n2 0 0 0.5\n", "0 0 0 / 1 0 0 / 2 0 0");
    refuses("a.xyz", coloured + "4 0 0 2", "line 3: 4 values, where line 1 has 6");

    const std::string molecule = "2\nenergy = -1.17\nH 0 0 0\nH 2 0 0\n";
    refuses("a.xyz", molecule, "'H' is not a finite number. If its column is not a coordinate, choose with --columns");
    reads("a.xyz --columns 2,3,4", molecule, two_points);
}

void names() {
    for (const char* header :
         {"point_id,pos_x,pos_y,pos_z", "id,x,y,z", ",x,y,z", "PointID,PosX,PosY,PosZ", "k,X (m),Y (m),Z (m)",
          "\"No.\",\"xcoord\",\"ycoord\",\"zcoord\"", "station,x_m,y_m,z_m"}) {
        for (const char* title :
             {"", "Survey\n", "Survey 12 of 2024\n\n", "Exported,2024-01-05,,\n,,,\n", "2024 survey\n"}) {
            for (const char* separator : {",", ";", "\t"}) {
                const std::string text = std::string(title) + header + "\n1,0,0,0\n,,,\n101,2,0,0\n";
                reads_however_saved("a.csv", replaced(text, ",", separator), two_points);
            }
        }
    }
    for (const char* name :
         {"New York", "\"a, \"\"b\"\"\"", "\"two\nlines\"", "pin #1", "\"#1\"", "a;b", "5\" pipe", "", "nan", "=1+1"}) {
        reads("a.csv", "name,x,y,z\n" + std::string(name) + ",0,0,0\n" + name + ",2,0,0\n", two_points);
        reads("a.csv", "x,y,z,name\n0,0,0," + std::string(name) + "\n2,0,0," + name + "\n", two_points);
    }
    reads("a.csv", "x,colour,y,z\n0,#ff0000,0,0\n2,#00ff00,0,0\n", two_points);
    reads("a.csv", "nx,ny,nz,px,py,pz\n0,0,1,0,0,0\n1,0,0,2,0,0\n", two_points);
    reads("a.csv", "x,y,z,vx,vy,vz,2020\n0,0,0,5,5,5,1\n2,0,0,7,7,7,1\n", two_points);
    reads("a.csv --decimal-comma", "id;x;y\n1;0,5;0\n2;2,5;0\n", "0.5 0 / 2.5 0");
    reads("a.csv", "x,y,name\n3,4,\n5,6,b\n", "3 4 / 5 6");
    reads("a.tsv", "name\tx\ty\n\t3\t4\nb\t5\t6\n", "3 4 / 5 6");
    reads("a.tsv --columns 2,3", "\t3\t4\nb\t5\t6\n", "3 4 / 5 6");
    refuses("a.csv", "name,x,y\na,1,2\nb,3,4\nTotal,4,6\n", "line 4: the row 'Total' may hold sums");
    reads("a.csv", "z,id,y,x\n3,9,2,1\n", "1 2 3");
    reads("a.csv", "id,x,y\n1,2,3\n", "2 3");
    for (const char* header :
         {"z,y,x", "a,b,c", "r,g,b", "x1,x2,x3", "easting,northing,height", "x,y,w", "age,height,weight"})
        reads("a.csv", header + std::string("\n1,2,3\n"), "1 2 3");
    reads("a.csv", "x,y,z,w\n1,2,3,4\n", "1 2 3 4");

    for (const char* header :
         {"id,a,b,c", "point_id,east,north,up", "x,y,height,id", "x,y,z,t", "x1,y1,x2,y2", "x,y,z,x", "p0,p1,p2,mass",
          "easting,northing,elevation,temperature", "lat,lon,alt,speed", "a,b,c,intensity", "Unnamed: 0,a,b,c"})
        refuses("a.csv", header + std::string("\n1,2,3,4\n"), "Choose with --columns");
    refuses("a.csv", "name,x,y\n#1,0,0\nb,2,0\n", "line 2: '#1,0,0' may be a comment or a point");
    refuses("a.csv", "name,x,y\na,0,0\n#2,2,0\n", "line 3: '#2,2,0' may be a comment or a point");
    reads("a.csv", "x,y\n0,0\n#9,9\n2,0\n", "0 0 / 2 0");
    refuses("a.csv", "name,x,y\na,0,oops\nb,2,0\n", "line 2: 'oops' is not a finite number");
    refuses("a.csv", "name,x,y\na,,\nb,2,0\n", "line 2: a value is missing");
    refuses("a.csv", "id,x,y\n1,0,0\n1,000,2,0\n", "line 3: 4 values, where line 1 has 3");
    refuses("a.csv --columns 2,3", "id,x,y\n1,0,0\n1,000,2,0\n", "line 3: 4 values, where line 1 has 3");
    refuses("a.csv", "name,x,y\n\"a,0,0\nb,2,0\n", "line 2: a quote is not closed");
    refuses("a.csv", "a,0,0\nb,2,0\n", "--columns");
    refuses("a.csv", "0,0,oops\nx,y,z\n2,0,0\n", "line 1");
    refuses("a.pcd", "VERSION .7\nFIELDS x y z rgb\nSIZE 4 4 4 4\nPOINTS 1\nDATA ascii\n0 0 0 9\n", "line 4: 2 values");
}

void tabs() {
    for (const char* header : {"", "name\tx\ty\tz\tmass\n"}) {
        for (const char* rows :
             {"a\t0\t0\t0\t9\n\t2\t0\t0\t7\n", "\t0\t0\t0\t9\nb\t2\t0\t0\t7\n", "\t0\t0\t0\t9\n\t2\t0\t0\t\n"}) {
            reads_however_saved("a.tsv --columns 2,3,4", header + std::string(rows), two_points);
            if (*header != '\0') reads("a.tsv", header + std::string(rows), two_points);
        }
    }
    reads("a.tsv --columns 3,4,5", "a\tb\t0\t0\t0\t9\na\t\t2\t0\t0\t7\n", two_points);
    for (const char* aligned : {"\t0\t0\t0\n\t2\t0\t0\n", "0\t\t0\t0\n2\t0\t0\n", "0\t0\t0\n2\t\t0\t\t0\n",
                                "\t0 0 0\n\t2 0 0\n", "x\t\ty\t\tz\n0\t0\t0\n2\t\t0\t0\n"}) {
        reads("a.tsv", aligned, two_points);
        reads("a.tsv --columns 1,2,3", aligned, two_points);
    }
    refuses("a.txt --columns 2,3", "\t1\t2\t3\n\t4\t5\t6\n", "line 1: the tabs may mark empty cells");
    reads("a.txt --columns 2,3 --tab-cells", "\t1\t2\t3\n\t4\t5\t6\n", "1 2 / 4 5");
    reads("a.txt --columns 1", "\t1\t2\t3\n\t4\t5\t6\n", "1 / 4");
    refuses("a.tsv", "1\t2\t3\n4\t\t6\n", "line 2: a value is missing in column 2");
    refuses("a.tsv", "1\t\t3\n\t5\t6\n", "--tab-cells or --no-tab-cells");
    reads("a.tsv --no-tab-cells", "1\t\t3\n\t5\t6\n", "1 3 / 5 6");
    refuses("a.tsv --tab-cells", "1\t\t3\n\t5\t6\n", "line 1: a value is missing in column 2");
    refuses("a.tsv", "1 200\t5\n", "'1 200' is not a finite number");
}

void counts() {
    for (const char* command :
         {"a.pts", "a.PTS", "a.txt --format pts", "a.txt --columns 1,2,3", "a.pts --count-line"}) {
        reads_however_saved(command, "2\n0 0 0 -900 255 0 0\n2 0 0 40 0 255 0\n", two_points);
        reads_however_saved(command, "1\n0 0 0 -900\n0\n1\n2 0 0 40 0 255 0\n", two_points);
    }
    reads("a.pts", "0\n2\n0 0 0\n2 0 0\n", two_points);
    reads("a.txt", "2\n0 0 0\n2 0 0\n", two_points);
    reads("a.txt", "2\n0\n4\n", "2 / 0 / 4");
    reads("a.txt --count-line", "2\n0\n4\n", "0 / 4");
    reads("a.txt --columns 1,2,3", "2 4\n0 0 0 9\n2 0 0 7\n", two_points);
    reads("a.csv", "2024\nx,y,z\n0,0,0\n2,0,0\n", two_points);
    refuses("a.txt", "2\n0 0 0 9\n2 0 0 7\n", "Pass --format pts, or choose with --columns");
    refuses("a.pts", "3\n0 0 0\n2 0 0\n", "line 1: '3' reads as a count, but 2 points");
    refuses("a.pts", "1\n0 0 0\n2 0 0\n1\n4 0 0\n", "line 1: '1' reads as a count, but 2 points");
    refuses("a.pts", "1\n0 0 0\n2\n2 0 0\n", "line 3: '2' reads as a count, but 1 points");
    refuses("a.pts", "5\n", "reads as a count, but 0 points");
    refuses("a.txt", "A title\nOFF\n2 0 0\n0 0 0\n2 0 0\n", "line 2: `OFF` must be the first line");
}

void limits() {
    reads("a.txt", repeated("1 ", 16), repeated("1 ", 15) + "1");
    // The second line would be refused too, if the reader went on to it.
    const std::string binary("\n\0", 2);
    refuses("a.txt --format table", repeated("1 ", 17) + binary,
            "line 1: 17 coordinates are more than the limit of 16");
    refuses("a.txt", repeated("1 ", 200), "200 coordinates are more than the limit of 16");
    refuses("a.txt --columns 1" + repeated(",1", 16), "1\n", "the limit of 16");
    reads("a.txt --columns 199,200", repeated("1 ", 199) + "2", "1 2");
    const std::string longest = "7" + std::string(max_line_length - 1, ' ');
    reads("a.txt", "1\n" + longest + "\r\n", "1 / 7");
    refuses("a.txt", "1\n" + longest + " " + binary, "line 2: the line is longer than the limit of 1048576 bytes");
    // Some CRLF straddles two blocks of the input, whatever their size.
    refuses("a.txt", repeated("1\r\n", 70000) + "oops", "line 70001:");
    refuses("a.txt",
            std::string("\xFF\xFE"
                        "1\0",
                        4),
            "Save it as UTF-8 text");
    refuses("a.txt", "", "has no points");
    refuses("a.txt --format dxf", "", "no format is called 'dxf'");
}

}  // namespace

void check_tables() {
    further_columns();
    names();
    tabs();
    counts();
    limits();
}

}  // namespace spheres::test
