# Runs PROGRAM on small files that it writes in the folder WORK.
cmake_minimum_required(VERSION 3.16)
file(MAKE_DIRECTORY "${WORK}")

function(expect status pattern text)
    file(WRITE "${WORK}/${name}" "${text}")
    execute_process(COMMAND "${PROGRAM}" ${ARGN} "${WORK}/${name}"
        RESULT_VARIABLE found OUTPUT_VARIABLE output ERROR_VARIABLE output)
    string(REGEX REPLACE "^#[^\n]*\n" "" output "${output}")
    string(REGEX REPLACE "\\.0000000000000[0-9]*" "" output "${output}")  # a radius is rounded up
    if(NOT found STREQUAL status OR NOT output MATCHES "${pattern}")
        message(SEND_ERROR "With '${ARGN}' and the file\n${text}\nexpected '${pattern}', but got ${found}:\n${output}")
    endif()
endfunction()

function(reads balls text)
    expect(0 "^${balls}\n$" "${text}" ${ARGN})
endfunction()

function(refuses complaint text)
    expect(1 "${complaint}" "${text}" ${ARGN})
endfunction()

set(name points.txt)
string(ASCII 239 187 191 byte_order_mark)
string(ASCII 226 136 146 long_minus)
foreach(text
        "-2.5 -4\n3.5 4\n"
        "2 2\n-2.5 -4\n3.5 4"
        "2 2\nx y\n-2.5 -4\n3.5 4"
        "${byte_order_mark}x,y\r\n-2.5,-4\r\n\r\n3.5,4\r\n"
        "-2.5\t-4\r3.5\t4\r"
        "Survey points\n\"x\",\"y\",\n\"-2.5\",\"-4\",\n,,\n\"3.5\",\"4\",\n"
        "# a comment\n% another\n// a third\n  -25e-1 ,  -4.  # a point\n+3.5,\t4\n")
    reads("0.5 0 5" "${text}")
endforeach()
reads("0.5 0 5" "x;y\n-2.5;-4\n3.5;4\n")
reads("0.5 0 5" "-2,5;-4\n3,5;4\n" --decimal-comma)
reads("0.5 0 5" "name,x,y\n\"a, b\",-2.5,-4\nc,3.5,4\n" --columns 2,3)
reads("1 0 0 1" "point_id,pos_x,pos_y,pos_z\n1,0,0,0\n101,2,0,0\n")
reads("1 0 0 1" "0 0 0 255 0 0\n2 0 0 0 255 0\n" --format xyz)
reads("100000001 0 0 1" "OFF\n2 0 0\n100000000 0 0\n100000002 0 0\n")
reads("4 6 5" "7 10\n1 2\n")
reads("6 6 5" "x y\n3 2\n9 10\n")
string(REPEAT "0 0\n6 8\n" 50 hundred_points)
reads("3 4 5" "100 2\n${hundred_points}")
reads("4 6 5" "1 2\n7 10\n" --no-count-line)
reads("7 10 0" "1 2\n7 10\n" --count-line)
reads("3 2" "1\n5\n")
reads("1 1 1 1 1 2" "2 5\n0 0 0 0 1\n2 2 2 2 1\n")
reads("1 1\n6 2\n9 0" "0\n2\n4\n8\n9\n" --group 2)

refuses("line 1: '1 2' may be a point" "1 2\n7 10\n")
refuses("line 1: '101 2' may be a point" "101 2\n${hundred_points}")
refuses("line 1: '3 2' may be a point.*above 2 points" "3 2\n0.5 0\n1 1\n")
refuses("line 1: '3 3' reads as `count dimension`, but 1 points" "3 3\n1 2 3\n")
refuses("line 2: .*--decimal-comma" "x;y\n1,5;2\n")
refuses("line 1: .*--decimal-comma" "1,5 2,5\n")
refuses("line 1: '1.234' is not" "1.234;2\n" --decimal-comma)
refuses("line 1: the column 'id'.*--columns" "id,a,b\n1,2,3\n")
refuses("line 1: the header has 2 columns" "a,b\n1,5,2,5\n")
refuses("line 4: 2 values, where line 1 has 3" "1 2 3\n\n# gap\n4 5\n")
refuses("line 2: a value is missing" "1,2,3\n4,,6\n")
refuses("line 1: '#N/A' is not" "1,#N/A\n2,#N/A\n")
foreach(value nan inf 1e999 0x10 "#REF!" "#DIV/0!" 1.5f 1-2 "${long_minus}1")
    refuses("line 1: '${value}' is not a finite number" "${value}\n1\n")
endforeach()
refuses("line 1: 17 coordinates" "1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17\n")
refuses("has no points" "x y\n")
refuses("--group takes" "1\n" --group 0)
refuses("did not expect '--fast'" "1\n" --fast)

set(name mesh.OBJ)
set(mesh "mtllib a.mtl\nv 0 0 0\nv 6 0 0 1\nv 6 8 0 0.5 0.5 0.5\nvn 0 0 1\nv 0 8 0\nf 1/1/1 2//1 3 \\\n 4\nf -4 -3 -4\n")
reads("3 4 0 5" "${mesh}")
reads("3 4 0 5\n3 4 0 5\n3 0 0 3" "${mesh}" --group 1)
reads("3 4 0 5\n3 0 0 3" "${mesh}" --group 2 --device)
reads("1 0 0 1\n5 0 0 0" "v 0 0 0\nv 2 0 0\nv 5 0 0\n" --group 2)
refuses("line 2: there is no vertex 2" "v 0 0 0\nf 1 2 1\nf 1 1 1\n")
refuses("line 2: '-2' names no vertex" "v 0 0 0\nf 1 -2 1\n")
refuses("line 1: 'v' needs" "v 0 0\n")
refuses("line 1: '0,5' is not" "v 0,5 0 0\n")
refuses("line 1: '1' is not an OBJ statement" "1 2 3\n")
