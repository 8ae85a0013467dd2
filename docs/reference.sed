# Doxygen reads each header through this. No rule changes the number of a line.

# The template parameters that only tell overloads apart are left out of the signatures.
s/,(\s*)detail::(if|unless)_[a-z_]+<[A-Za-z.]+> = 0/\1/g

# kiln::execution inherits public members from this class, so it is shown although it lies in kiln::detail.
s/namespace detail \{(\n\n\/\/\/ The members of kiln::execution[^@]*\n\};\n\n)\}  \/\/ namespace detail(\n\n\/\/\/ The last argument)/\1\2/
s/detail::execution_members/execution_members/g

# Doxygen does not read a name in parentheses, which keeps the macros of <windows.h> away from it.
s/auto\((min|max)\)\(/auto \1(/g
