# A Conan profile that takes Boost and OpenCL from the system. The versions only have to suit the recipe.
include(default)

[platform_requires]
boost/1.74.0
opencl-icd-loader/2022.09.30
